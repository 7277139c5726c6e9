//! Matches between orderings or UCI engines.
