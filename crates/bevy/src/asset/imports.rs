//! Loading a tree again when one of its imports changes.
//!
//! Bevy can track what a loader reads, but not after a load that failed, so mending an import would
//! do nothing; and it recurses without end over files that import each other. So each import is
//! held as an asset of its own, and its changes are passed on from here.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetEvent, AssetLoader, AssetPath, AssetServer, Assets, Handle, LoadContext,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

type Path = AssetPath<'static>;
/// What a load read of an import; `None` if it could not.
type Seen = Option<Vec<u8>>;

/// Each tree that has loaded, or failed to, since the last frame, with its imports.
#[derive(Resource, Clone, Default)]
pub struct Loads(Arc<Mutex<Vec<Load>>>);

type Load = (Path, Vec<(Path, Seen)>);

impl Loads {
    pub fn report(&self, tree: Path, imports: Vec<(Path, Seen)>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((tree, imports));
    }

    fn take(&self) -> Vec<Load> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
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

pub fn reload_importers(
    loads: Res<Loads>,
    server: Res<AssetServer>,
    imports: Res<Assets<Import>>,
    mut events: MessageReader<AssetEvent<Import>>,
    mut trees: Local<HashMap<Path, Vec<Watched>>>,
) {
    for (tree, imports) in loads.take() {
        let watch = |(path, seen)| Watched { import: server.load(path), seen };
        trees.insert(tree, imports.into_iter().map(watch).collect());
    }
    for event in events.read() {
        let (&AssetEvent::Added { id } | &AssetEvent::Modified { id }) = event else { continue };
        let Some(Import(now)) = imports.get(id) else { continue };
        let is_stale = |it: &Watched| it.import.id() == id && it.seen.as_ref() != Some(now);
        trees.retain(|tree, _| server.get_path_id(tree).is_some());
        for (tree, _) in trees.iter().filter(|(_, watched)| watched.iter().any(is_stale)) {
            server.reload(tree);
        }
    }
}
