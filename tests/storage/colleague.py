"""What a colleague does to a workbook."""

from itertools import zip_longest

import xlsxwriter
from python_calamine import CalamineWorkbook


def workbook(path, *sheets, names=()):
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
        for rows, name in zip_longest(sheets, names):
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return path


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def fill(path, answer, target=None, edit=lambda book: None):
    """`answer` is given each line, by its headers. `edit` may then change any sheet."""
    book = sheets(path)
    header, *lines = book["Rows"]
    for line in lines:
        line[1] = answer(dict(zip(header, line, strict=True)))
    edit(book)
    return workbook(target or path, *book.values(), names=list(book))


def by_examples(path, class_of):
    """Answers as somebody who knows each row's class, and goes by the sheet of groups."""
    titles = {}
    for title, *_, row in sheets(path)["Groups"][1:]:
        if title:
            titles.setdefault(class_of(row), title)
    return lambda line: titles.get(class_of(line["Row"]), "None of these")
