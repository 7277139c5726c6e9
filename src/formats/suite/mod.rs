//! Test positions from EPD and Lichess puzzle CSV.
