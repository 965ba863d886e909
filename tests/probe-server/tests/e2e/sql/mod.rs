//! Tools that run SQL. Each test in `on_both!` runs on SQLite, and on a PostgreSQL of its own.

/// Makes two tests of each function that takes a [`Database`].
macro_rules! on_both {
    ($($test:ident),+ $(,)?) => {
        mod sqlite {
            $(#[test]
            fn $test() {
                super::$test(super::Database::sqlite());
            })+
        }

        mod postgres {
            $(#[test]
            #[ignore = "needs PostgreSQL's programs on the PATH"]
            fn $test() {
                super::$test(super::Database::postgres());
            })+
        }
    };
}

mod cluster;
mod database;
mod faults;
mod library;
mod mistakes;
mod reads;
mod values;
mod writes;
