//! Prints the TypeScript bindings.

fn main() {
    print!("{}", patchbay_model::bindings::typescript());
}
