//! Nodes-to-solve.
