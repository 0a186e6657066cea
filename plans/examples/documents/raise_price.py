"""The script that the model has the agent run. It edits both documents with the usual libraries."""

import docx
import openpyxl

offer = docx.Document("offer.docx")
for paragraph in offer.paragraphs:
    for run in paragraph.runs:
        run.text = run.text.replace("12 euros", "14 euros")
offer.tables[0].cell(1, 1).text = "14"
offer.save("offer.docx")

prices = openpyxl.load_workbook("prices.xlsx")
prices["Prices"]["B2"] = 14
prices.save("prices.xlsx")
print("Saved both files.")
