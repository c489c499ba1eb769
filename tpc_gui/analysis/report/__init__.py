"""What the report says. The web page and the workbook are two layouts of one `Report`."""
