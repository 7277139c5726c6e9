//! The field in pictures.
