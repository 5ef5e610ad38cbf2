//! Loading a broken tree again when one of its imports is mended.
//!
//! Bevy notes what a loader has read only if the load succeeds. So after a failure, each import is
//! held as an asset of its own, which Bevy does reload.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, AssetServer, Assets, Handle, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

type Path = AssetPath<'static>;
/// What a load read of an import; `None` if it could not.
type Seen = Option<Vec<u8>>;

/// For each tree that was loaded since the last frame, its imports if it failed, else none.
#[derive(Resource, Clone, Default)]
pub struct Failures(Arc<Mutex<HashMap<Path, Vec<(Path, Seen)>>>>);

impl Failures {
    pub fn report(&self, tree: Path, imports: Vec<(Path, Seen)>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(tree, imports);
    }
}

#[derive(Asset, TypePath)]
pub struct Import(Vec<u8>);

/// It has no extension, and so is chosen only by its asset's type.
#[derive(TypePath)]
pub struct ImportLoader;

impl AssetLoader for ImportLoader {
    type Asset = Import;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<Import> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Import(bytes))
    }
}

pub struct Watched {
    import: Handle<Import>,
    seen: Seen,
}

pub fn retry_mended(
    failures: Res<Failures>,
    server: Res<AssetServer>,
    imports: Res<Assets<Import>>,
    mut broken: Local<HashMap<Path, Vec<Watched>>>,
) {
    let reports = std::mem::take(&mut *failures.0.lock().unwrap_or_else(PoisonError::into_inner));
    for (tree, imports) in reports {
        let watch = |(path, seen)| Watched { import: server.load(path), seen };
        broken.insert(tree, imports.into_iter().map(watch).collect());
    }
    // A tree that is dropped here reports again once it has been loaded.
    broken.retain(|tree, watched| {
        let has_changed = |Watched { import, seen }: &Watched| {
            imports.get(import).is_some_and(|Import(now)| Some(now) != seen.as_ref())
        };
        let is_mended = watched.iter().any(has_changed);
        if is_mended {
            server.reload(tree);
        }
        !is_mended && !watched.is_empty()
    });
}
