//! Writes a spec from existing definitions.
