-- What books.db holds. To make it anew: rm books.db && sqlite3 books.db < books.sql
CREATE TABLE books (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    author TEXT NOT NULL,
    year INTEGER NOT NULL
);

-- A book that is on loan cannot be deleted.
CREATE TABLE loans (
    book INTEGER PRIMARY KEY REFERENCES books (id),
    due TEXT NOT NULL
);

INSERT INTO books (title, author, year) VALUES
    ('Pride and Prejudice', 'Jane Austen', 1813),
    ('Emma', 'Jane Austen', 1815),
    ('Persuasion', 'Jane Austen', 1817),
    ('Frankenstein', 'Mary Shelley', 1818),
    ('Jane Eyre', 'Charlotte Brontë', 1847),
    ('Moby-Dick', 'Herman Melville', 1851),
    ('Madame Bovary', 'Gustave Flaubert', 1857),
    ('Middlemarch', 'George Eliot', 1871),
    ('The Time Machine', 'H. G. Wells', 1895),
    ('The War of the Worlds', 'H. G. Wells', 1898);

INSERT INTO loans VALUES (4, '2027-01-15');
