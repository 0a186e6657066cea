"""Word, Excel, PowerPoint, PDF and zip files, as their content. Each library is imported only when it is needed."""
