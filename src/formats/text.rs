//! Lines of text from files in any common encoding.
