//! Writes a proved library into its folder.

use emit::File;

use crate::compilers::Comparison;
use crate::folder::Folder;
use crate::manifest::{self, Manifest};
use crate::{Error, print, report, stored};

/// The files in a folder that an earlier run wrote. A manifest too damaged to say gives none.
fn earlier_files(folder: &Folder) -> Vec<String> {
    #[derive(serde::Deserialize)]
    struct Listed {
        files: Vec<String>,
    }
    let listed = stored::read::<Listed>(&folder.path().join(manifest::FILE), u32::MAX);
    let mut files = listed.map_or(Vec::new(), |listed| listed.files);
    files.push(manifest::FILE.into());
    files
}

fn files(manifest: &mut Manifest, comparisons: &[Comparison]) -> Result<Vec<File>, Error> {
    let mut files = print::sources(manifest)?;
    files.push(File {
        path: report::FILE.into(),
        text: report::html(manifest, comparisons),
    });
    manifest.files = files.iter().map(|file| file.path.clone()).collect();
    // Last, so that a folder whose manifest is new is complete.
    files.push(File {
        path: manifest::FILE.into(),
        text: stored::to_text(manifest),
    });
    Ok(files)
}

/// Fails if [`write`] would, so that no search is wasted.
pub(crate) fn check_room(manifest: &mut Manifest, folder: &Folder) -> Result<(), Error> {
    Ok(folder.check_room(&files(manifest, &[])?, &earlier_files(folder))?)
}

/// Prints the library in the place of any earlier one.
pub(crate) fn write(
    mut manifest: Manifest,
    comparisons: &[Comparison],
    folder: &Folder,
) -> Result<Manifest, Error> {
    folder.replace(&files(&mut manifest, comparisons)?, &earlier_files(folder))?;
    Ok(manifest)
}
