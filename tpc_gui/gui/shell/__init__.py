"""The window around a document: menus, start page, opening and closing."""
