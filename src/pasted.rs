//! Finds a document in text as people save, copy and paste it.
