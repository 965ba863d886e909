spec_version: 1
name: library
title: Library catalogue
description: Searches and weeds the catalogue of a small library.
audience: Librarians.

distribution:
  install: toolcharter serve examples/library/spec -- --catalogue examples/library/books.db install HOST
  update: git pull

use_cases:
  find-books: Find out what the library has, and what is on loan.
  weed-shelves: Take books out of the collection.

permissions:
  catalogue:read: Read the catalogue.
  catalogue:write: Remove books from the catalogue.

settings:
  catalogue:
    description: The SQLite file of the catalogue.
    type: path
    default: examples/library/books.db

database:
  url: "sqlite:{{ settings.catalogue }}"
