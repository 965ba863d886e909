use super::*;

fn output(files: &[(&str, &str)]) -> GeneratedFiles {
    files.iter().map(|&(path, text)| (path.into(), text.into())).collect()
}

#[test]
fn only_what_differs_is_written_and_only_its_own_files_are_removed() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    let first = output(&[("a", "1\n"), ("b/c", "2\n"), ("b/d", "3\n")]);
    assert_eq!(write(folder.path(), &first).unwrap(), 4);
    assert_eq!(write(folder.path(), &first).unwrap(), 0);

    fs::write(at("a"), "1\r\n").unwrap();
    fs::write(at("b/mine"), "notes").unwrap();
    let second = output(&[("a", "1\n"), ("b/c", "4\n")]);
    assert_eq!(stale(folder.path(), &second), ["b/d", "b/c", INDEX]);
    assert_eq!(write(folder.path(), &second).unwrap(), 3);
    let read = |path| fs::read_to_string(at(path)).ok();
    let expected = [Some("1\r\n"), Some("4\n"), None, Some("notes")];
    assert_eq!(["a", "b/c", "b/d", "b/mine"].map(read), expected.map(|t| t.map(Into::into)));
}

#[test]
fn a_folder_with_someone_elses_file_is_left_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("README.md"), "mine").unwrap();
    let error = write(folder.path(), &output(&[("a", ""), ("README.md", "")])).unwrap_err();
    assert!(error.to_string().contains("README.md was not generated"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_edited_index_removes_nothing_outside() {
    let parent = tempfile::tempdir().unwrap();
    let (folder, outside) = (parent.path().join("out"), parent.path().join("mine"));
    fs::create_dir(&folder).unwrap();
    fs::write(&outside, "").unwrap();
    let index = format!("{INDEX_HEADER}../mine\n{}\n", outside.display());
    fs::write(folder.join(INDEX), index).unwrap();
    write(&folder, &GeneratedFiles::new()).unwrap();
    assert!(outside.exists());
}
