//! Outlines Rust files while cargo is still working out which of them matter.
//!
//! On a large workspace, `cargo metadata` keeps one core busy for as long as reading every file takes.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use crate::file::outline::{Item, Outline, Sort};
use crate::file::syntax::Parsed;
use crate::file::{Contents, SIZE_LIMIT};
use adversarial_model::text;

/// How much text is held, however long cargo takes.
const TOTAL_LIMIT: usize = 48 << 20;

/// Files that were read early, for one scan. What cannot be read is left to that scan to report.
#[derive(Clone, Default)]
pub struct ReadAhead(Arc<Mutex<FxHashMap<PathBuf, Contents>>>);

impl ReadAhead {
    /// Reads the files below a folder, until there are no more or it is `too_late`. It needs
    /// a thread with a stack for syn.
    pub(crate) fn below(folder: &Path, too_late: impl Fn() -> bool) -> Self {
        let may_hold_source = |entry: &DirEntry| {
            let name = entry.file_name().as_encoded_bytes();
            entry.depth() == 0 || !matches!(name, [b'.', ..] | b"target" | b"node_modules")
        };
        let (mut files, mut total) = (FxHashMap::default(), 0);
        let walk = WalkDir::new(folder).into_iter();
        for entry in walk.filter_entry(may_hold_source).flatten() {
            if total > TOTAL_LIMIT || too_late() {
                break;
            }
            if entry.file_type().is_file()
                && entry.path().extension() == Some("rs".as_ref())
                && let Ok(text) = text::read(entry.path(), SIZE_LIMIT)
                && let Ok(outline) = Outline::of(&text)
            {
                total += text.len();
                files.insert(entry.into_path(), Contents::new(text, outline));
            }
        }
        parse_likely_items(files.values(), too_late);
        Self(Arc::new(Mutex::new(files)))
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.0.lock().unwrap().contains_key(path)
    }

    pub(crate) fn take(&self, path: &Path) -> Option<Contents> {
        self.0.lock().unwrap().remove(path)
    }

    /// A later scan must read the files as they are then.
    pub(crate) fn clear(&self) {
        self.0.lock().unwrap().clear();
    }
}

/// Spends the time that is left on the items that a scan is likely to ask about, the likeliest first.
fn parse_likely_items<'a>(
    files: impl Iterator<Item = &'a Contents> + Clone,
    too_late: impl Fn() -> bool,
) {
    let items = files.flat_map(|file| file.outline.items.iter().map(move |item| (file, item)));
    let items = items.take_while(|_| !too_late());
    let is_async = |(file, item): &(&Contents, &Item)| {
        item.sort == Sort::Function && item.head.of(&file.text).contains("async fn")
    };
    for (Contents { text, .. }, item) in items.clone().filter(is_async) {
        // Only the body shows what becomes of a request that is taken whole.
        let takes_request = item.head.of(text).contains("Request");
        if (takes_request || item.parent == 0)
            && let Some(Parsed::Function(signature)) = parse(text, item)
            && takes_request
            && let Ok(body) = item.parse_body(text, Some(signature))
        {
            _ = item.model.set(body.map(Box::new));
        }
    }
    for (Contents { text, outline, .. }, item) in items.filter(|(_, item)| item.sort == Sort::Data)
    {
        let mut attributes = outline.attributes[item.attributes.range()].iter();
        if attributes.any(|attribute| attribute.of(text).contains("Deserialize")) {
            parse(text, item);
        }
    }
}

fn parse<'a>(text: &str, item: &'a Item) -> Option<&'a Parsed> {
    let parsed = item.parse(text).ok()?;
    item.parsed.get_or_init(|| parsed.map(Box::new)).as_deref()
}

impl fmt::Debug for ReadAhead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReadAhead").finish_non_exhaustive()
    }
}
