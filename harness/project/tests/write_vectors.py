"""Writes the tests' workbooks of signals into the current folder."""
import datetime
import zipfile

import xlsxwriter


def add_sheet(book, name, rows):
    sheet = book.add_worksheet(name)
    for number, row in enumerate(rows):
        sheet.write_row(number, 0, row)
    return sheet


with xlsxwriter.Workbook("cells.xlsx") as book:
    add_sheet(book, "Cover", [["Vectors"], ["Version", "Date"], [1, "today"]])
    sheet = book.add_worksheet("Shown")
    sheet.write_row("B2", ["Time", "v\n[km/h]", "on", "text", "error"])
    clock = book.add_format({"num_format": "mm:ss.0"})
    for row, micros in enumerate([0, 1500, 250000], 2):
        sheet.write_datetime(row, 1, datetime.timedelta(microseconds=micros), clock)
    sheet.write("C3", 1234.56789, book.add_format({"num_format": "#,##0"}))
    sheet.write("C4", 0.125, book.add_format({"num_format": "0%"}))
    sheet.write_formula("C5", "=1+1", None, 2)
    sheet.write_column("D3", [True, False, True])
    sheet.write_column("E3", ["1.5", "1,500"])
    sheet.write_formula("F4", "=X", None, "#N/A")

with xlsxwriter.Workbook("dates.xlsx", {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:
    midnight = datetime.datetime(2024, 3, 1)
    before = midnight - datetime.timedelta(milliseconds=10)
    add_sheet(book, "Log", [["Time", "v"], [before, 1], [midnight, 2]])

with xlsxwriter.Workbook("long.xlsx", {"constant_memory": True}) as book:
    add_sheet(book, "Long", [["time", "v"]] + [[row, row * 2] for row in range(5000)])

# Other programs than Excel use a namespace prefix, and leave out the numbers of rows.
with zipfile.ZipFile("long.xlsx") as source:
    xml = source.read("xl/worksheets/sheet1.xml").decode()
    body = xml[xml.index("<worksheet"):].replace("<", "<x:").replace("<x:/", "</x:")
    body = body.replace("<x:row r=", "<x:row q=")
    for file, text in [("prefixed.xlsx", body), ("cut.xlsx", xml[:len(xml) // 2])]:
        with zipfile.ZipFile(file, "w") as copy:
            for name in source.namelist():
                copy.writestr(name, text if name.endswith("sheet1.xml") else source.read(name))

with zipfile.ZipFile("sheet.ods", "w") as archive:
    archive.writestr("META-INF/manifest.xml", "")

with xlsxwriter.Workbook("vectors.xlsx") as book:
    add_sheet(book, "表紙", [["テストベクタ"]])
    add_sheet(book, "REQ-1 follows", [["Step", "Time [ms]", "in", "Expected Out", "Out", "Note"],
                                      [1, 0, 1, 1, 7, "start"], [2, 5, 2, 2, 7], [3, 10, None, 2, 7]])
    add_sheet(book, "加速", [["time", "In", "time", "Out"],
                           [None, "Interp: linear", None, "AbsTol: 0.5"],
                           [None, "Source: Input", None, "Source: Output"],
                           [0, 0, 0, 0], [0.01, 10, 0.005, 5.4], [None, None, 0.02, 10]])
    add_sheet(book, "減速", [["time", "In", "Out"], [0, 3, 3], [0.01, 1, 2]])
    add_sheet(book, "Broken", [["time", "In", "Out"], [0, 3, 3], [0.01, "fast", 2]])
