//! xbar, Argos and Crossbar plugins: their formats, runners and refreshing.
