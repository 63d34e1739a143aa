"""Tables and numbers as workbooks and CSV files, for the checking view and the command line."""
