//! Tests of the command, as its users run it.

mod bad_input;
mod build;
mod cc;
mod cryptopt;
mod ct;
mod examples;
mod formulas;
mod frames;
mod languages;
mod long_search;
mod manual;
mod optimize;
mod released;
mod shipping;
mod support;
mod verify_file;
mod verify_folder;
