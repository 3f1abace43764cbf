//! Facts about the machine, and the small utilities that plugins call.
