"""The report as a web page and as a workbook."""
