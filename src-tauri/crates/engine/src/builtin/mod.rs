//! The built-in agent.
#![allow(dead_code)]

mod tools;
