"""A batch of picks as a workbook, which a colleague fills in and sends back."""
