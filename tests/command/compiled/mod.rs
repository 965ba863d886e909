//! Tests that import the corpus and compile whole projects. They are slow, so they are ignored;
//! `.ci/steps/corpus.sh` runs them.

mod corpus;
mod differential;
mod values;
