//! Answers that several threads may ask for.

use std::hash::Hash;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

pub struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// The lock is not held while `answer` runs, so that it may ask for other keys.
    pub fn get(&self, key: K, answer: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.lock().unwrap().get(&key) {
            return known.clone();
        }
        let answer = answer();
        self.0.lock().unwrap().insert(key, answer.clone());
        answer
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
