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
        "0.25,-1.5,3;\n1234.5,0,0.001;\n",
        "\"x\n(g)\",y,z\n0.25,-1.5,3\n1234.5,0,0.001\n",
        "x,note,y,,z\n0.25,\"a, b\nc\",-1.5,,3\n1234.5,,0,,0.001\n",
        "Title,,\nx,y,z\n---,---,---\n0.25,-1.5,3\n1234.5,0,0.001\n",
        "10:00:00.000 -> x,y,z\n10:00:00.031 -> 0.25,-1.5,3\n10:00:00.031 -> 1234.5,0,0.001\n",
        ";Version, 11, beta\n;Rate, 50\n;Names,x,y,z\n0.25,-1.5,3\n1234.5,0,0.001\n",
        "-,-,-\n0.25,-1.5,3\n=====\n1234.5,0,0.001\n",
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
    assert_eq!(read("99,90,70,45,25,12,5,2,1,0.5\n5,25,70,99,70,25,5,2,1,0.5\n").unwrap().count(), 2);
    assert_eq!(read("0,1,2,3,4,5,6,7\n9,200,3,0,0,17,4,4\n").unwrap().count(), 1);
    assert_eq!(read("0,1,2,3,4,5\n9,20,3,0,5,17\n4,4,31,8,2,60\n").unwrap().count(), 2);
    assert_eq!(read(",400,410\n0,5,3\n1,2,8\n2,4,4\n").unwrap().values(), [5.0, 3.0, 2.0, 8.0, 4.0, 4.0]);
    refused(read("0\n".to_owned() + &"0.5\n".repeat(8)), &["line 1", "header or a frame"]);
    let ramp = "0,1,2,3,4,5,6,7\n8,9,10,11,12,13,14,15\n";
    for text in ["0,1\n0.5,0.5\n", "0,1,2\n7,0,3\n", ramp] {
        refused(read(text), &["line 1", "header or a frame"]);
        assert_eq!(read_with(text, header(true)).unwrap().count(), 1);
        assert_eq!(read_with(text, header(false)).unwrap().count(), 2);
    }
    refused(
        read("400,410,420,430\n".to_owned() + &"0.5,0.1,0.7,0.2\n".repeat(4)),
        &["line 1", "header or a frame"],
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
    refused(read("1,2,3\n\n4,5,6\n7,8\n"), &["line 4: 2 values", "line 3 has 3"]);
    refused(read("1,2,3\r\n4,5,6\r\n7,8,9,1\r\n"), &["line 3: 4 values"]);
    refused(read("x,y,z\n1,2\n4,5\n"), &["line 2: 2 values", "line 1 has 3"]);
    refused(read("x,y\n1,2\n,4\n"), &["line 3, column 1", "empty"]);
    refused(read("1,2\n3,inf\n"), &["line 2, column 2", "not a finite number"]);
    refused(read("1,2\n3,4 kg\n"), &["line 2, column 2", "\"4 kg\""]);
    refused(read("1.5;2\n3;4,5\n"), &["line 2, column 2", "decimal mark"]);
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
    refused(read("12\t1,500\n"), &["line 1, column 2", "\"1,500\"", "in thousands"]);
    refused(read("12;1.500\n"), &["in thousands"]);
    assert_eq!(read_with("12\t1,500\n", with(Decimal::Point)).unwrap().values(), [12.0, 1500.0]);
    assert_eq!(read_with("12\t1,500\n", with(Decimal::Comma)).unwrap().values(), [12.0, 1.5]);
    assert_eq!(read("12;1.500\n0,5;1\n").unwrap().values(), [12.0, 1500.0, 0.5, 1.0]);
}

#[test]
fn wavelengths_are_asked_about_and_percentages_are_no_units() {
    refused(
        read("380.5,390.25,401.5,412.5\n0.5,0.1,0.7,0.2\n0.1,0.6,0.3,0.4\n"),
        &["line 1", "header or a frame"],
    );
    refused(read("a,b\n15%,85%\n0.5,2\n"), &["line 2, column 1", "\"15%\""]);
    refused(read("time,x\n0,5\n1,3\nTotal,8\n"), &["line 4, column 1", "not a time"]);
    refused(read("time,x\nn/a,5\n1,3\n"), &["line 2, column 1", "not a time"]);
    refused(read("10:00:00 0.5,2\n10:00:01 1.5,3\n"), &["line 1, column 1"]);
    refused(read("x,y\n\"1,2\n3,4\n"), &["line 2", "never closed"]);
}

#[test]
fn one_column_of_decimal_commas_is_not_two() {
    assert_eq!(read("Druck\n3,5\n0,02\n").unwrap(), Matrix::new(vec![3.5, 0.02], 1).unwrap());
    refused(read("Druck\n3,5\n1,25\n"), &["one column with decimal commas"]);
    let with = |decimal| ReadOptions { decimal: Some(decimal), ..ReadOptions::default() };
    assert_eq!(read_with("Druck\n3,5\n1,25\n", with(Decimal::Comma)).unwrap().values(), [3.5, 1.25]);
    assert_eq!(read_with("Druck\n3,5\n1,25\n", with(Decimal::Point)).unwrap().dimension(), 2);
    assert_eq!(read("3,5\n1,25\n").unwrap().dimension(), 2);
}

#[test]
fn clocks_give_the_rate_and_are_left_out() {
    type Clock = fn(usize) -> String;
    let clocks: [(&str, Clock, Option<f64>); 15] = [
        ("time", |row| format!("{}", row as f64 / 50.0), Some(50.0)),
        ("t", |row| format!("{}", row as f64 / 50.0), Some(50.0)),
        ("", |row| format!("{:.2}", row as f64 / 50.0), Some(50.0)),
        ("Time (s)", |row| format!("{}", 2 * row), Some(0.5)),
        ("timestamp", |row| format!("{}", 20 * row + row % 2 * 3), Some(50.0)),
        ("elapsed_us", |row| format!("{}", 125 * row), Some(8000.0)),
        ("Timestamp", |row| format!("{}", 1_700_000_000 + row / 10), Some(10.0)),
        ("Zeit", |row| format!("{}", 1_700_000_000_000_000_000 + 20_000_000 * row), Some(50.0)),
        ("when", |row| format!("2027-01-02T10:00:{:06.3}+01:00", row as f64 / 4.0), Some(4.0)),
        (
            "when",
            |row| if row < 9 { format!("23:59:{}", 51 + row) } else { format!("0:00:{}", row - 9) },
            Some(1.0),
        ),
        ("Date", |row| format!("{}", 46_389.5 + row as f64 / 864_000.0), Some(10.0)),
        ("time", |row| format!("{}", row * row), None),
        ("time delta", |row| format!("{}", 20 + row % 3), None),
        ("frameNo", |row| format!("{row}"), None),
        ("date,epoch (ms)", |row| format!("2/1/2027,{}", 1_700_000_000_000 + 40 * row), Some(25.0)),
    ];
    for (name, clock, rate) in clocks {
        let text = format!("{name},x,y\n") + &lines(41, |row| format!("{},{},7", clock(row), row * 7 % 5));
        let found = parse_table::<f32>(text.as_bytes(), &ReadOptions::default()).unwrap().remove(0);
        assert_eq!((found.frames.row(1), found.rate), (&[2.0, 7.0][..], rate), "{text}");
        assert_eq!(*found.channels, ["x", "y"]);
    }
    let kept = ReadOptions { kept_columns: vec!["time".into()], ..ReadOptions::default() };
    assert_eq!(read_with("time,x\n0,5\n1,3\n", kept).unwrap().dimension(), 2);
}

#[test]
fn features_with_the_names_of_clocks_are_kept() {
    assert_eq!(read("index,t,rise_time\n5,21,3\n2,20,1\n").unwrap().dimension(), 3);
    let drifting = lines(20, |row| format!("{},{},0.5", 20 + row / 8, row / 15 * 90));
    assert_eq!(read(format!("t,index,x\n{drifting}")).unwrap().dimension(), 3);
    assert_eq!(read("device,x\n3f2a,5\n3f2a,1\n3f2a,4\n").unwrap().values(), [5.0, 1.0, 4.0]);
    assert_eq!(read("t_1,t_2\n5,21\n6,22\n").unwrap().dimension(), 2);
    assert_eq!(read(lines(20, |row| format!("{},{}", row + 1, 2 * row))).unwrap().dimension(), 2);
}

#[test]
fn blank_lines_part_takes_but_strays_do_not() {
    let lengths = |runs: &[usize], end: &str| {
        let runs: Vec<_> = runs.iter().map(|&run| lines(run, |row| format!("{}.5,1", row * 7 % 5))).collect();
        let text = format!("x,y\n\n{}{end}", runs.join("\r\n"));
        let takes = parse_table::<f32>(text.as_bytes(), &ReadOptions::default()).unwrap();
        takes.iter().map(|take| take.frames.count()).collect::<Vec<_>>()
    };
    assert_eq!(lengths(&[20, 20, 20], ""), [20, 20, 20]);
    assert_eq!(lengths(&[20, 20], "\n"), [20, 20]);
    assert_eq!(lengths(&[14, 31, 22, 19], ""), [14, 31, 22, 19]);
    assert_eq!(lengths(&[20, 20, 7, 13, 20, 20], ""), [20; 5]);
    for strays in [&[20, 20][..], &[13, 27], &[3, 30, 7], &[1; 40]] {
        assert_eq!(lengths(strays, ""), [40]);
    }
}

#[test]
fn rows_need_not_reach_a_last_column_for_comments() {
    let file = |time: &dyn Fn(usize) -> String| {
        let row =
            |row| format!("{}\t{}\t0.5{}", time(row), row * 7 % 5, if row == 0 { "\tat rest" } else { "" });
        "LabVIEW Measurement\t\nWriter_Version\t2\nDate\t2027/01/02\n***End_of_Header***\t\n\t\n\
         Channels\t2\t\t\nSamples\t20\t20\t\nY_Unit_Label\tVolts\tVolts\t\nDelta_X\t0.02\t0.02\t\n\
         ***End_of_Header***\t\t\t\nX_Value\tUntitled\tUntitled 1\tComment\n"
            .to_owned()
            + &lines(20, row)
    };
    let timed = file(&|row| format!("{:.6}", row as f64 / 50.0));
    for (text, rate) in [(&timed, Some(50.0)), (&file(&|_| String::new()), None)] {
        let found = parse_table::<f32>(text.as_bytes(), &ReadOptions::default()).unwrap().remove(0);
        assert_eq!((found.frames.count(), found.frames.row(1), found.rate), (20, &[2.0, 0.5][..], rate));
        assert_eq!(*found.channels, ["Untitled", "Untitled 1"]);
    }
    refused(read(timed + "0.4\t1\n"), &["line 32: 2 values"]);
}

#[test]
fn lines_may_name_each_of_their_values() {
    for text in [
        "ax:0.1,ay:-2\nax:3,ay:4\n",
        "ax:0.1\tay:-2\r\nax:3\tay:4\r\n",
        "Sensor ready\nax: 0.1, ay: -2,\n\nax: 3, ay: 4,\n",
        "10:00:00.000 -> ax=0.1 ay=-2\n10:00:00.031 -> ax=3 ay=4\n",
        "time:0,ax:0.1,ay:-2,state:on\ntime:20,ax:3,ay:4,state:off\n",
    ] {
        let found = parse_table::<f64>(text.as_bytes(), &ReadOptions::default()).unwrap().remove(0);
        assert_eq!(found.frames.values(), [0.1, -2.0, 3.0, 4.0], "{text}");
        assert_eq!(*found.channels, ["ax", "ay"]);
    }
    refused(read("ax:1,ay:2\nax:3,ay:ovf\n"), &["line 2, column 2", "\"ovf\""]);
    refused(read("ax:1,ay:2\nax:3,ay:4\ngx:5,gy:6\n"), &["line 3"]);
    refused(read("gx:5,gy:6\nax:1,ay:2\nax:3,ay:4\n"), &["line 1"]);
    assert_eq!(read("Rate: 50\nGain: 2\n1.5,2\n").unwrap().values(), [1.5, 2.0]);
}
