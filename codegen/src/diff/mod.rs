//! Compares two versions of a server.
