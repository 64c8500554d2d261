//! Tables read row by row.

use std::io::{self, Read};

use conekit::input::{ReadOptions, RowReader, parse_table};

use super::refused;

fn expecting(channels: &[&str]) -> ReadOptions {
    let mut options = ReadOptions { dimension: Some(channels.len()), ..ReadOptions::default() };
    options.schema.channels = channels.iter().map(|&name| name.into()).collect();
    options
}

/// Each row's values, or the number of a bad line.
fn follow(mut reader: RowReader<impl Read>) -> Vec<Result<Vec<f32>, usize>> {
    let mut rows = Vec::new();
    while let Some(row) = reader.next_row().unwrap() {
        rows.push(row.map(<[f32]>::to_vec).map_err(|_| reader.line()));
    }
    rows
}

#[test]
fn a_bad_line_is_reported_and_the_stream_goes_on() {
    let text = b"\xff\x00boot\nSample rate = 104 Hz\n\nms,y,x\n0,2\n10,2,1\n20,\"4,3\n30,6,5\nms,y,x\n40,nan,1\n0,8,7";
    let rows = follow(RowReader::new(&text[..], &expecting(&["x", "y"])));
    assert_eq!(rows, [Err(5), Ok(vec![1.0, 2.0]), Err(7), Ok(vec![5.0, 6.0]), Err(10), Ok(vec![7.0, 8.0])]);
    let joined_late = follow(RowReader::new(&b"5\n1.5\t2\n3\t4\n"[..], &expecting(&["x", "y"])));
    assert_eq!(joined_late, [Err(1), Ok(vec![1.5, 2.0]), Ok(vec![3.0, 4.0])]);
    refused(RowReader::new(&b"x,z\n1,2\n"[..], &expecting(&["x", "y"])).next_row(), &["no column called y"]);
}

#[test]
fn a_row_comes_as_soon_as_its_line_ends() {
    struct NotYet;
    impl Read for NotYet {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("it waited for more"))
        }
    }
    for text in ["x,y\n1,2\n", "1,2\r\n", "1,2\r"] {
        let mut reader = RowReader::new(text.as_bytes().chain(NotYet), &ReadOptions::default());
        assert_eq!(reader.next_row().unwrap().unwrap().unwrap(), [1.0, 2.0]);
        refused(reader.next_row(), &["it waited"]);
    }
}

#[test]
fn rows_and_rate_are_those_of_the_whole_table() {
    let row = |row: usize| {
        let (seconds, label) = (row / 50 + row / 300 * 9, ["", "up"][row / 200]);
        format!("{seconds},{:02};{},5;{label}\n", row % 50 * 2, row % 7)
    };
    let text = "Walk\ntime;x;label\n".to_owned() + &(0..400).map(row).collect::<String>();
    let (bytes, options) = (text.as_bytes(), ReadOptions::default());
    let whole = parse_table::<f32>(bytes, &options).unwrap().remove(0);
    for mut reader in [RowReader::new(bytes, &options), RowReader::of_file(bytes, &options).unwrap()] {
        for (index, expected) in whole.frames.rows().iter().enumerate() {
            assert_eq!(reader.next_row().unwrap().unwrap().unwrap(), expected);
            assert_eq!(reader.line(), index + 3);
        }
        assert_eq!((reader.rate(), whole.rate), (Some(50.0), Some(50.0)));
        assert!(reader.next_row().unwrap().is_none());
    }
}

#[test]
fn lines_that_name_their_values_are_picked_by_those_names() {
    let text = b"Rate: 104\ny:2,x:1\ny:4,z:3\ny:6,x:5\n";
    let rows = follow(RowReader::new(&text[..], &expecting(&["x", "y"])));
    assert_eq!(rows, [Err(1), Ok(vec![1.0, 2.0]), Err(3), Ok(vec![5.0, 6.0])]);
}

#[test]
fn an_open_quote_in_a_file_costs_only_its_line() {
    let text = "x,y\n".to_owned() + &"1,2\n".repeat(200) + "\"3,4\n5,6\n";
    let rows = follow(RowReader::of_file(text.as_bytes(), &ReadOptions::default()).unwrap());
    assert_eq!(rows[199..], [Ok(vec![1.0, 2.0]), Err(202), Ok(vec![5.0, 6.0])]);
}

#[test]
fn a_header_outlasts_any_number_of_bad_lines() {
    let text = "y,x\n".to_owned() + &"1,2,3\n".repeat(40) + "2,1\n";
    let rows = follow(RowReader::new(text.as_bytes(), &expecting(&["x", "y"])));
    assert_eq!(rows[39..], [Err(41), Ok(vec![1.0, 2.0])]);
}
