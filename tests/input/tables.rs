//! Text tables of one set.

use conekit::input::{Decimal, Orientation, ReadOptions, parse_table};
use conekit::{Matrix, Result};

use super::refused;

fn read_with(text: impl AsRef<[u8]>, options: ReadOptions) -> Result<Matrix<f64>> {
    let [part] = parse_table(text.as_ref(), &options)?.try_into().unwrap();
    Ok(part.frames)
}

fn read(text: impl AsRef<[u8]>) -> Result<Matrix<f64>> {
    read_with(text, ReadOptions::default())
}

fn header(header: bool) -> ReadOptions {
    ReadOptions { header: Some(header), ..ReadOptions::default() }
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn every_usual_form_gives_the_same_frames() {
    let expected = Matrix::new(vec![0.25, -1.5, 3.0, 1234.5, 0.0, 0.001], 3).unwrap();
    let plain = "0.25,-1.5,3\n1234.5,0,0.001\n";
    for text in [
        plain,
        "\u{feff}0.25,-1.5,3\r\n1234.5,0,0.001",
        "0.25,-1.5,3\r1234.5,0,0.001\r",
        "0.25, -1.5, 3\n 1234.5, 0, 1e-3 \n",
        "0.25,-1.5,3,\n\n,,,\n1234.5,0,0.001,\n\n",
        "0,25;-1,5;3\n1234,5;0;1,0E-03\n",
        "0,25;\u{2212}1,5;3\n1.234,5;0;0,001\n",
        "0,25\t-1,5\t3\n1\u{a0}234,5\t0\t0,001\n",
        "0,25 -1,5 3\n1234,5 0 0,001\n",
        "\"0,25\",\"-1,5\",3\n\"1234,5\",0,\"0,001\"\n",
        "0.25,-1.5,3\n\"1,234.5\",0,0.001\n",
        "   0.25  -1.5\t3\n 1234.5     0 \t 0.001\t\n",
        "# Run 3 of 7\n# x y z\n2.5e-01 -1.5e+00 3.0e+00\n1.2345e+03 0.0e+00 1.0e-03\n# end\n",
        "x,y,z\n0.25,-1.5,3\nx,y,z\n1234.5,0,0.001\n",
        "Gestures, second day\n\nSubject,3,\nx,y,z\ng,g,g\n0.25,-1.5,3\n1234.5,0,0.001\n",
        "2024\n3 axes, 100\nx,y,z\n0.25,-1.5,3\n1234.5,0,0.001\n",
        "2024 gestures by the team\n0.25 -1.5 3\n1234.5 0 0.001\n",
        "sep=;\nx;y;z\n0,25;-1,5;3\n1234,5;0;0,001\n",
        ",,,\n,x,y,z\n,0.25,-1.5,3\n,1234.5,0,0.001\n",
        "0,1,2\n0.25,-1.5,3.0\n1234.5,0.0,0.001\n",
        ",0,1,2\n0,0.25,-1.5,3\n1,1234.5,0,0.001\n",
        " 0 1 2\n0 0.25 -1.5 3\n1 1234.5 0 0.001\n",
        ",Unnamed: 0,x,y,z\n0,7,0.25,-1.5,3\n1,3,1234.5,0,0.001\n",
        "index,x,y,z\n0,0.25,-1.5,3\n1,1234.5,0,0.001\n",
        "\"x\" \"y\" \"z\"\n\"1\" 0.25 -1.5 3\n\"2\" 1234.5 0 0.001\n",
    ] {
        assert_eq!(read(text).map_err(|error| error.to_string()), Ok(expected.clone()), "{text:?}");
    }
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{plain}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    assert_eq!(read(utf16(u16::to_le_bytes)).unwrap(), expected);
    assert_eq!(read(utf16(u16::to_be_bytes)).unwrap(), expected);
    assert_eq!(read([b"\xb5V,\xb0C,z\n", plain.as_bytes()].concat()).unwrap(), expected);
    let columns = ReadOptions { orientation: Some(Orientation::Columns), ..ReadOptions::default() };
    assert_eq!(read_with(plain, columns).unwrap(), expected.transposed());
}

#[test]
fn long_files_keep_every_digit_and_count_their_lines() {
    let mut random = fastrand::Rng::with_seed(1);
    let expected = Matrix::from_fn(30_000, 3, |_, _| {
        let scale = 10f64.powi(random.i32(0..18));
        ((random.f64() - 0.5) * scale).round() / scale * 10f64.powi(random.i32(-1..2))
    });
    let text = lines(expected.count(), |row| format!("{:?}", expected.row(row)).replace(['[', ']', ' '], ""));
    let local = text.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    for form in [text.clone(), text.replace(',', " "), text.replace(',', " , ").replace('\n', "\r"), local] {
        assert_eq!(read(&form).unwrap(), expected);
        refused(read(form + "1\n"), &["line 30001: 1 value,"]);
    }
}

#[test]
fn a_first_row_of_numbers_is_data_unless_it_is_certainly_a_header() {
    assert_eq!(read("1,2,3\n4,5,6\n").unwrap().count(), 2);
    assert_eq!(read("0.0,1.0,2.0\n0.5,0.25,4.5\n1.5,0.5,0.5\n").unwrap().count(), 3);
    assert_eq!(read("0,1,2\n").unwrap().count(), 1);
    assert_eq!(read("0,1,2,3,4,5,6,7\n9,200,3,0,0,17,4,4\n").unwrap().count(), 1);
    assert_eq!(read("0,1,2,3,4,5\n9,20,3,0,5,17\n4,4,31,8,2,60\n").unwrap().count(), 2);
    assert_eq!(read(",400,410\n0,5,3\n1,2,8\n2,4,4\n").unwrap().values(), [5.0, 3.0, 2.0, 8.0, 4.0, 4.0]);
    refused(read("0\n".to_owned() + &"0.5\n".repeat(8)), &["line 1", "--header yes"]);
    let ramp = "0,1,2,3,4,5,6,7\n8,9,10,11,12,13,14,15\n";
    for text in ["0,1\n0.5,0.5\n", "0,1,2\n7,0,3\n", ramp] {
        refused(read(text), &["line 1", "--header yes", "--header no"]);
        assert_eq!(read_with(text, header(true)).unwrap().count(), 1);
        assert_eq!(read_with(text, header(false)).unwrap().count(), 2);
    }
    refused(
        read("400,410,420,430\n".to_owned() + &"0.5,0.1,0.7,0.2\n".repeat(4)),
        &["line 1", "--header yes"],
    );
    assert_eq!(read_with("Spectra\n400,410,420\n1,2,4\n", header(true)).unwrap().values(), [1.0, 2.0, 4.0]);
}

#[test]
fn a_damaged_first_row_is_not_taken_for_a_header() {
    for first in ["1O,2,3", ",2,3", "1,,3", "1,2,", "1,2", "NA,NA,NA", "nan,nan,nan", "#N/A,2,3"] {
        refused(read(format!("{first}\n4,5,6\n7,9,8\n")), &["line 1"]);
    }
}

#[test]
fn faults_are_refused_with_their_place_and_a_remedy() {
    refused(read("1,2,3\n\n4,5,6\n7,8\n"), &["line 4: 2 values", "line 1 has 3"]);
    refused(read("1,2,3\r\n4,5,6\r\n7,8,9,1\r\n"), &["line 3: 4 values"]);
    refused(read("x,y,z\n1,2\n4,5\n"), &["line 2: 2 values", "line 1 has 3"]);
    refused(read("x,y\n1,2\n,4\n"), &["line 3, column 1", "empty", "--ignore-column x"]);
    refused(read("1,2\n3,inf\n"), &["line 2, column 2", "not a finite number"]);
    refused(read("1,2\n3,4 kg\n"), &["line 2, column 2", "\"4 kg\""]);
    refused(read("1.5;2\n3;4,5\n"), &["line 2, column 2", "--decimal"]);
    refused(read("x,y\n"), &["no rows of numbers"]);
    refused(read(""), &["no rows of numbers"]);
    refused(
        parse_table::<f32>(b"1,2\n3,1e39\n", &ReadOptions::default()),
        &["line 2, column 2", "too large"],
    );
    refused(parse_table::<f32>(b"0,1e-50\n", &ReadOptions::default()), &["too small"]);
}

#[test]
fn a_mark_that_could_separate_thousands_needs_the_option() {
    let with = |decimal| ReadOptions { decimal: Some(decimal), ..ReadOptions::default() };
    refused(read("12\t1,500\n"), &["line 1, column 2", "\"1,500\"", "--decimal"]);
    refused(read("12;1.500\n"), &["--decimal"]);
    assert_eq!(read_with("12\t1,500\n", with(Decimal::Point)).unwrap().values(), [12.0, 1500.0]);
    assert_eq!(read_with("12\t1,500\n", with(Decimal::Comma)).unwrap().values(), [12.0, 1.5]);
    assert_eq!(read("12;1.500\n0,5;1\n").unwrap().values(), [12.0, 1500.0, 0.5, 1.0]);
}

#[test]
fn a_clock_is_never_a_feature_unnoticed() {
    let noisy = |row: usize| row * 7 % 5;
    let uneven =
        |name: &str| format!("x,{name},y\n") + &lines(3, |row| format!("{0},{1},{0}", noisy(row), row * row));
    for (text, column) in [
        (uneven("Timestamp"), "Timestamp"),
        (uneven("t"), "t"),
        (uneven("frameNo"), "frameNo"),
        (uneven("Zeit"), "Zeit"),
        (",x,y\n0.0,0,0\n0.3,2,2\n".to_owned(), "1"),
        ("x,ms,y\n".to_owned() + &lines(30, |row| format!("{0},{1},{0}", noisy(row), row % 16)), "ms"),
        (lines(30, |row| format!("{1},{0},{0}", noisy(row), row * row / 3)), "1"),
        (lines(9, |row| format!("{0},0.0{row},{0}", noisy(row))), "2"),
        (lines(3, |row| format!("{0},1700000000,{0}", noisy(row))), "2"),
        (uneven("elapsed_ms"), "elapsed_ms"),
        (lines(4, |row| format!("{row},{0},{0}", noisy(row))), "1"),
        (lines(9, |row| format!("{0},{0},{1}", noisy(row), 20 * row + noisy(row))), "3"),
        (lines(3, |row| format!("{0},170000000{row}.5,{0}", noisy(row))), "2"),
    ] {
        refused(read(&text), &[&format!("--ignore-column {column} "), "--keep-column"]);
        let ignored = ReadOptions { ignored_columns: vec![column.into()], ..ReadOptions::default() };
        assert_eq!(read_with(&text, ignored).unwrap().row(1), [2.0, 2.0]);
        let kept = ReadOptions { kept_columns: vec![column.into()], ..ReadOptions::default() };
        assert_eq!(read_with(&text, kept).unwrap().dimension(), 3);
    }
}

#[test]
fn features_with_the_names_of_clocks_are_kept() {
    assert_eq!(read("index,t,rise_time\n5,21,3\n2,20,1\n").unwrap().dimension(), 3);
    assert_eq!(read("t_1,t_2\n5,21\n2,22\n").unwrap().dimension(), 2);
    assert_eq!(read(lines(20, |row| format!("{},{}", row + 1, 2 * row))).unwrap().dimension(), 2);
}
