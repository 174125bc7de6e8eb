//! End-to-end tests, through the real binary. One binary links faster than many.

mod editor;
mod gate;
mod generators;
mod harness;
mod install;
mod layers;
mod plans;
mod run;
mod scan;
mod upgrade;
mod verify;
