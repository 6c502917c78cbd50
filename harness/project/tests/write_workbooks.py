"""Writes the tests' workbooks into the current folder."""
import zipfile

import xlsxwriter
import xlwt

with xlsxwriter.Workbook("book.xlsx") as book:
    plain = book.add_format()
    book.add_worksheet("表紙").write("A1", "仕様書")
    sheet = book.add_worksheet("要件")
    sheet.merge_range("B1:D1", "クルーズ要件一覧", plain)
    sheet.write_row("A3", ["No.", "要件ID", "要件名", "内容", "備考"])
    sheet.merge_range("B4:B5", "要件-1", plain)
    sheet.merge_range("C4:C5", "解除", plain)
    sheet.write_column("D4", ["一行目\r\n_x0041_", "二行目"])
    sheet.write("B6", 7, book.add_format({"num_format": '"R-"000'}))
    sheet.write_rich_string("D6", "10", book.add_format({"font_script": 1}), "3", " or ",
                            book.add_format({"font_strikeout": True}), "less")
    sheet.write("B7", 1.1)
    sheet.write("B8", 12)
    sheet.merge_range("D7:D8", "shared", plain)

with xlsxwriter.Workbook("two.xlsx", {"constant_memory": True}) as book:
    for name in "AB":
        sheet = book.add_worksheet(name)
        sheet.write_row("A1", ["ID", "Text"])
        sheet.write_row("A2", [name + "1", "inline " + name])

with xlsxwriter.Workbook("wide.xlsx") as book:
    plain = book.add_format()
    sheet = book.add_worksheet("S")
    sheet.merge_range("A1:A2", "ID", plain)
    sheet.merge_range("B1:C1", "Text", plain)
    sheet.write("D1", "Notes")
    sheet.write_row("B2", ["When", "Then"])
    sheet.merge_range("A3:A4", "R1", plain)
    sheet.merge_range("B3:B4", "if fast", plain)
    sheet.write_column("C3", ["brake", "warn"])
    sheet.write_row("A5", ["R2", None, "coast", "a note"])
    sheet.write_row("A6", ["R3", "see"])
    sheet.write_formula("C6", "=X", None, "#REF!")
    sheet.write_formula("D6", "=X", None, "#N/A")
    sheet.write_row("A7", ["R4", "wait"])
    sheet.write_formula("C7", "=X", None, 987)

with xlsxwriter.Workbook("formats.xlsx") as book:
    sheet = book.add_worksheet("S")
    sheet.write_row("A1", ["ID", "Text"])
    sheet.write("A2", 3, book.add_format({"num_format": '"REQ-"000'}))
    sheet.write("B2", 0.05, book.add_format({"num_format": 10}))
    sheet.write_row("A3", ["REQ-004", "withdrawn"], book.add_format({"font_strikeout": True}))
    sheet.write("A4", "REQ-005")
    sheet.write("B4", 1.5, book.add_format({"num_format": 12}))

# XlsxWriter saves a value with each formula.
with zipfile.ZipFile("wide.xlsx") as source, zipfile.ZipFile("unsaved.xlsx", "w") as copy:
    for name in source.namelist():
        copy.writestr(name, source.read(name).decode().replace("<v>987</v>", ""))

# XlsxWriter writes no furigana.
with zipfile.ZipFile("book.xlsx") as source, zipfile.ZipFile("furigana.xlsx", "w") as copy:
    for name in source.namelist():
        text = source.read(name).decode()
        copy.writestr(name, text.replace("解除</t>", '解除</t><rPh sb="0" eb="2"><t>カイジョ</t></rPh>'))

book = xlwt.Workbook()
sheet = book.add_sheet("要件")
for number, row in enumerate([["ID", "Text"], ["R1", "止まる"], [2, 0.5], ["R3", xlwt.Formula('"a"')]]):
    for column, value in enumerate(row):
        sheet.write(number, column, value)
book.save("old.xls")
