//! Copies a rule's description out of its table, trusting as little as possible.

use rulelab_sdk::abi::{self, Growable};

use super::text::copy;
use crate::world::{Description, Param, ParamKind, Syntax, Update, check_key, label_for, quoted};

const MAX_PARAMS: usize = 256;
const MAX_CHOICES: usize = 256;

/// Copies one of the rule's structs. Fields that its version of the ABI lacks are zero, and fields
/// that ours lacks are left unread. A struct smaller than its first version is refused.
///
/// # Safety
/// `pointer` points to a struct that starts with its size.
pub unsafe fn read_sized<T: Growable>(pointer: *const T, what: &str) -> Result<T, String> {
    // SAFETY: the caller's promise.
    let size = unsafe { pointer.cast::<u32>().read_unaligned() } as usize;
    if size < T::FIRST_SIZE {
        return Err(format!(
            "{what} gives its size as {size} bytes; set `size` with sizeof (at least {})",
            T::FIRST_SIZE
        ));
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { T::read(pointer) })
}

/// # Safety
/// The table's pointers are null or valid.
pub unsafe fn describe(table: &abi::Table) -> Result<Description, String> {
    // SAFETY: the caller's promise.
    let [id, title] = [table.id, table.title].map(|text| unsafe { copy(text) });
    let id = id.ok_or("it has no id")?;
    check_key("id", &id)?;
    Ok(Description {
        id,
        title: title.ok_or("it has no title")?.replace(char::is_control, " "),
        // SAFETY: the caller's promise.
        params: unsafe { read_params(table.params, table.param_count) }?,
        is_script: false,
        about: String::new(),
        update: Update::Sync,
        warnings: Vec::new(),
    })
}

/// # Safety
/// The program's pointers are null or valid.
pub unsafe fn describe_program(id: &str, program: &abi::Program) -> Result<Description, String> {
    // SAFETY: the caller's promise.
    let [title, about, warnings] =
        [program.title, program.about, program.warnings].map(|text| unsafe { copy(text) });
    Ok(Description {
        id: id.to_owned(),
        title: title.map_or_else(|| label_for(id), |title| title.replace(char::is_control, " ")),
        // SAFETY: the caller's promise.
        params: unsafe { read_params(program.params, program.param_count) }?,
        is_script: true,
        about: about.unwrap_or_default(),
        update: if program.order == abi::ORDER_ASYNC { Update::Async } else { Update::Sync },
        warnings: warnings.unwrap_or_default().lines().map(str::to_owned).collect(),
    })
}

/// # Safety
/// The language's pointers are null or valid.
pub unsafe fn describe_language(language: &abi::Language) -> Result<Syntax, String> {
    // SAFETY: the caller's promise.
    let text = |pointer| unsafe { copy(pointer) }.unwrap_or_default();
    let words = |pointer| text(pointer).split_whitespace().map(str::to_owned).collect();
    let file_extension = text(language.file_extension);
    check_key("file extension", &file_extension)?;
    Ok(Syntax {
        file_extension,
        line_comment: text(language.line_comment),
        keywords: words(language.keywords),
        built_ins: words(language.built_ins),
        reference: text(language.reference),
    })
}

unsafe fn read_params(first: *const abi::Param, count: usize) -> Result<Vec<Param>, String> {
    if count > MAX_PARAMS {
        return Err(format!("it declares {count} parameters; the limit is {MAX_PARAMS}"));
    }
    if first.is_null() && count > 0 {
        return Err("`params` is NULL, but `param_count` is not 0".into());
    }
    let mut params: Vec<Param> = Vec::new();
    let mut next = first;
    for number in 1..=count {
        // SAFETY: the array holds `count` elements, each as large as it says.
        let param = unsafe {
            let raw = read_sized(next, &format!("parameter {number}"))?;
            next = next.byte_add(raw.size as usize);
            read_param(&raw).map_err(|cause| format!("parameter {number}: {cause}"))?
        };
        if params.iter().any(|other| other.key == param.key) {
            return Err(format!("two parameters have the key `{}`", param.key));
        }
        params.push(param);
    }
    Ok(params)
}

unsafe fn read_param(raw: &abi::Param) -> Result<Param, String> {
    // SAFETY: the rule's strings are null or valid.
    let [key, default, extension] =
        [raw.key, raw.default_value, raw.extension].map(|text| unsafe { copy(text) });
    let key = key.ok_or("it has no key")?;
    check_key("key", &key)?;
    let abi::Param { min, max, .. } = *raw;
    let wrong_limits = |numbers: &str| {
        format!("the limits of `{key}`, {min} and {max}, must be in order and {numbers}")
    };
    let lie_within = |lowest: f64, highest: f64| lowest <= min && min <= max && max <= highest;
    let check_whole_limits = |lowest: f64, highest: f64| {
        if lie_within(lowest, highest) && min.fract() == 0.0 && max.fract() == 0.0 {
            return Ok(());
        }
        Err(wrong_limits(&format!("whole numbers from {lowest} to {highest}")))
    };
    let kind = match raw.kind {
        abi::KIND_INTEGER => {
            // The limits are doubles, which hold every whole number up to here.
            let exact = 2f64.powi(53);
            check_whole_limits(-exact, exact)?;
            ParamKind::Integer { min: min as i64, max: max as i64 }
        }
        abi::KIND_REAL => {
            if !lie_within(f64::MIN, f64::MAX) {
                return Err(wrong_limits("finite"));
            }
            ParamKind::Real { min, max }
        }
        abi::KIND_SET => {
            check_whole_limits(0.0, 63.0)?;
            ParamKind::Set { min: min as u8, max: max as u8 }
        }
        abi::KIND_BOOL => ParamKind::Bool,
        abi::KIND_TEXT => ParamKind::Text,
        // SAFETY: the list is null or ends with a null.
        abi::KIND_CHOICE => ParamKind::Choice(unsafe { read_choices(raw) }?),
        abi::KIND_FILE => {
            let extension = extension.unwrap_or_default();
            check_key("file extension", &extension)?;
            ParamKind::File { extension }
        }
        unknown => return Err(format!("`{key}` has the unknown kind {unknown}")),
    };
    let default = default.ok_or_else(|| format!("`{key}` has no default"))?;
    let default = kind.parse(&key, &default).map_err(|cause| format!("the default of {cause}"))?;
    Ok(Param { key, kind, default })
}

unsafe fn read_choices(raw: &abi::Param) -> Result<Vec<String>, String> {
    let mut keys = Vec::new();
    // SAFETY: the list ends with a null, and the loop stops there.
    let key_at = |index| unsafe { copy(*raw.choices.wrapping_add(index).as_ref()?) };
    while let Some(key) = key_at(keys.len()) {
        check_key("choice", &key)?;
        if keys.contains(&key) {
            return Err(format!("the choice {} stands twice", quoted(&key)));
        }
        if keys.len() == MAX_CHOICES {
            return Err(format!("it has more choices than the limit, {MAX_CHOICES}"));
        }
        keys.push(key);
    }
    if keys.is_empty() { Err("it has no choices".into()) } else { Ok(keys) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `Value` stands in for the rule's structs, since it is one that has grown.
    #[test]
    fn a_struct_may_be_as_small_as_in_abi_1_0_but_no_smaller() {
        let mut sent = abi::Value::default();
        sent.data_length = 3;
        sent.file_text_length = 7;
        sent.size = abi::Value::FIRST_SIZE as u32;
        // SAFETY: the struct is larger than it says.
        let read = unsafe { read_sized(&raw const sent, "it") }.unwrap();
        assert_eq!((read.data_length, read.file_text_length), (3, 0));

        sent.size -= 1;
        // SAFETY: the struct is larger than it says.
        let refusal = unsafe { read_sized(&raw const sent, "it") }.unwrap_err();
        assert!(refusal.ends_with(&format!("(at least {})", abi::Value::FIRST_SIZE)), "{refusal}");
    }
}
