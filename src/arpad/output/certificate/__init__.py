"""FIDE's IT1 certificate of a title result, as a page to print and as a workbook."""
