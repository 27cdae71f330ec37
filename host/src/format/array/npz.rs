//! numpy's `.npz`: a zip archive with one `.npy` file for the states, and one for each field.

use std::io::{self, BufReader, Read, Seek, Write};

use rulelab_sdk::abi::MAX_FIELDS;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::npy::{self, Header};
use crate::format::file::{MAX_FILE_MIB, too_large_to_open};
use crate::world::{
    Array, Cells, Field, FieldValues, MemoryLimit, Rect, STATE_NAME, Size, cell_bytes, quoted,
};

pub const SAVE_BY_NAME: &str =
    "save each array under its name, as in numpy.savez(\"world.npz\", state=cells, u=values)";

/// Tells an archive of arrays from any other.
pub(in crate::format) fn holds_arrays(file: impl Read + Seek) -> bool {
    let Ok(archive) = ZipArchive::new(file) else { return false };
    !archive.is_empty() && names_in(&archive).iter().all(|name| name.ends_with(".npy"))
}

fn names_in(archive: &ZipArchive<impl Read + Seek>) -> Vec<String> {
    archive.file_names().map(|name| name.map(String::from).unwrap_or_default()).collect()
}

pub(super) fn read(file: impl Read + Seek, memory: MemoryLimit) -> Result<Array, String> {
    let mut archive = ZipArchive::new(file)
        .map_err(|error| format!("this archive is damaged or cut short ({error})"))?;
    if archive.len() > 1 + MAX_FIELDS as usize {
        let count = archive.len();
        return Err(format!(
            "it holds {count} arrays, but a world has only `{STATE_NAME}` and up to {MAX_FIELDS} fields"
        ));
    }
    let names = array_names(&names_in(&archive))?;
    let fields = names.iter().filter(|name| *name != STATE_NAME).count();

    let mut array = Array::of_states(Rect::default(), Vec::new());
    let mut first_size: Option<Size> = None;
    for (index, name) in names.iter().enumerate() {
        let in_this = |cause: String| format!("its array {}: {cause}", quoted(name));
        let entry =
            archive.by_index(index).map_err(|error| in_this(format!("cannot read it: {error}")))?;
        let input = &mut BufReader::new(entry);
        let header = Header::read(input).map_err(in_this)?;
        let size = header.size(cell_bytes(fields), memory).map_err(in_this)?;
        let expected = *first_size.get_or_insert(size);
        if size != expected {
            let shape = |size: Size| format!("({}, {})", size.height(), size.width());
            return Err(in_this(format!(
                "its shape is {}, but that of {} is {}; all arrays of a world have one shape",
                shape(size),
                quoted(&names[0]),
                shape(expected)
            )));
        }
        if name == STATE_NAME {
            array.states = header.read_states(input, size).map_err(in_this)?;
        } else {
            let values = header.read_field(input, size).map_err(in_this)?;
            array.fields.push(FieldValues { name: name.clone(), values });
        }
    }
    let size = first_size.ok_or_else(|| format!("it holds no array; {SAVE_BY_NAME}"))?;
    array.rect = size.rect();
    array.states.resize(size.cells(), 0);
    Ok(array)
}

/// The names of the arrays in an archive that has these files.
fn array_names(files: &[String]) -> Result<Vec<String>, String> {
    let mut names = Vec::new();
    for file in files {
        let name = file.strip_suffix(".npy").ok_or_else(|| {
            format!("it holds {}, which is no array; {SAVE_BY_NAME}", quoted(file))
        })?;
        if name != STATE_NAME {
            Field::check_name(name)?;
        }
        names.push(name.to_owned());
    }
    Ok(names)
}

/// All cells that are not in state 0 lie within `area`, and any fields fill it.
pub fn write(cells: &Cells, area: Rect, out: impl Write + Seek) -> io::Result<()> {
    let fields = cells.with_fields().map_or(&[][..], |array| &array.fields);
    let bytes =
        area.width() * area.height() + fields.iter().map(|field| field.bytes() as u64).sum::<u64>();
    // Room is left for the headers.
    if bytes + (64 << 10) > MAX_FILE_MIB << 20 {
        return Err(too_large_to_open());
    }
    // As in numpy.savez, since real numbers hardly compress.
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut archive = ZipWriter::new(out);
    archive.start_file(format!("{STATE_NAME}.npy"), options)?;
    npy::write(cells, area, &mut archive)?;
    for field in fields {
        archive.start_file(format!("{}.npy", field.name), options)?;
        npy::write_field(&field.values, area, &mut archive)?;
    }
    archive.finish()?;
    Ok(())
}
