//! Pictures of a world. `view` has the colours and shapes that every front end shares, and `render` writes the files.

#[cfg(not(target_family = "wasm"))]
pub mod render;
pub mod view;
