//! The HTML report, from the library and from `conekit eval`.

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use conekit::report::Report;
use conekit::synthetic::{gestures, lit_shapes};
use conekit::{Dataset, Evaluation, Matrix, Method, Set, Split, Trainer};
use roxmltree::{Document, Node, ParsingOptions};

use crate::support::{conekit, json_lines};

/// The page is well-formed XML too, so a strict parser finds any text that became markup.
pub fn parse(html: &str) -> Document<'_> {
    Document::parse_with_options(html, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })
        .unwrap()
}

fn all<'a>(node: Node<'a, 'a>, tag: &str) -> Vec<Node<'a, 'a>> {
    node.descendants().filter(|node| node.tag_name().name() == tag).collect()
}

fn text(node: Node) -> String {
    String::from_iter(node.descendants().filter(Node::is_text).filter_map(|node| node.text())).trim().into()
}

pub fn texts(node: Node, tag: &str) -> Vec<String> {
    all(node, tag).into_iter().map(text).collect()
}

pub fn section<'a>(page: &'a Document, heading: &str) -> Option<Node<'a, 'a>> {
    all(page.root(), "section").into_iter().find(|&section| texts(section, "h2") == [heading])
}

pub fn rows(node: Node) -> Vec<Vec<String>> {
    all(node, "tr").into_iter().skip(1).map(|row| texts(row, "td")).collect()
}

fn pictures(node: Node) -> Vec<image::GrayImage> {
    let decode = |image: Node| {
        let png = image.attribute("src").unwrap().strip_prefix("data:image/png;base64,").unwrap();
        image::load_from_memory(&BASE64_STANDARD.decode(png).unwrap()).unwrap().into_luma8()
    };
    all(node, "img").into_iter().map(decode).collect()
}

/// A set whose frames all point along one axis.
fn along(axis: usize, dimension: usize, name: &str, label: &str) -> Set {
    let frames =
        Matrix::from_fn(3, dimension, |row, column| if column == axis { 1.0 + row as f32 } else { 0.0 });
    Set { group: None, origin: Default::default(), name: name.into(), label: label.into(), frames }
}

fn dataset(sets: impl IntoIterator<Item = Set>) -> Dataset {
    Dataset { sets: sets.into_iter().collect(), ..Dataset::default() }
}

fn html(method: Method, train: &Dataset, test: &Dataset, image_size: Option<(u16, u16)>) -> String {
    let splits = [Split::new(train, test)];
    Report::run(&Trainer::new().method(method), &splits, || {})
        .unwrap()
        .image_size(image_size)
        .html()
        .unwrap()
}

#[test]
fn the_figures_are_those_of_a_problem_worked_by_hand() {
    let train = dataset([along(0, 6, "a0", "a"), along(5, 6, "b0", "b")]);
    let test = [(0, "a1", "a"), (0, "a2", "a"), (5, "a3", "a"), (5, "b1", "b"), (0, "c1", "c")];
    let test = dataset(test.map(|(axis, name, label)| along(axis, 6, name, label)));
    let html = html(Method::Mcm, &train, &test, Some((3, 2)));
    let page = parse(&html);

    assert!(text(all(page.root(), "header")[0]).contains("60.0% accuracy"));
    let classes = section(&page, "Accuracy by class").unwrap();
    assert_eq!(rows(classes), [["c", "0 of 1", "0.0%"], ["a", "2 of 3", "66.7%"], ["b", "1 of 1", "100.0%"]]);
    assert!(text(classes).contains("1 class had no training sets"));
    assert_eq!(
        texts(section(&page, "Confusion matrix").unwrap(), "title"),
        [
            "True: a · Given: a · Count: 2 of 3",
            "True: a · Given: b · Count: 1 of 3",
            "True: b · Given: b · Count: 1 of 1",
            "True: c · Given: a · Count: 1 of 1",
        ]
    );
    assert_eq!(
        rows(section(&page, "Missed sets").unwrap()),
        [["a3", "a", "b", "1.000", "1 of 1"], ["c1", "c", "a", "1.000", "1 of 1"]]
    );
    // Three of the four tests of known classes lie on their own class's ray, and one on the other's.
    assert!(text(section(&page, "Map of the cones").unwrap()).contains("0.75 in a class, 0.25 across"));
    let pictures = pictures(section(&page, "Generators").unwrap());
    assert_eq!(pictures[0].dimensions(), (3, 2));
    assert_eq!(
        Vec::from_iter(pictures.iter().map(|picture| picture.to_vec())),
        [[255, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 255]]
    );
}

#[test]
fn users_text_stays_text() {
    let long = format!("<i>{}</i>", "猫&".repeat(60));
    let labels = ["</svg><script>x</script>", "\"><img src='x'/>", "&amp; ]]> <!--", "قطة", &long];
    let named = |shift: usize| {
        let set = |(axis, label): (usize, &&str)| along((axis + shift) % 5, 6, &format!("<u>{label}"), label);
        dataset(labels.iter().enumerate().map(set))
    };
    let (train, test) = (named(0), named(1));
    let splits = [Split::new(&train, &test)];
    let report = Report::run(&Trainer::new().method(Method::Cmcm), &splits, || {}).unwrap();
    let report = report.title("</title><script>").image_size((3, 2));
    let html = report.html().unwrap();
    let page = parse(&html);

    for tag in ["script", "i", "u", "link", "a"] {
        assert!(all(page.root(), tag).is_empty(), "<{tag}>");
    }
    let addresses = page.descendants().filter_map(|node| node.attribute("src").or(node.attribute("href")));
    assert!(addresses.into_iter().all(|address| address.starts_with("data:image/png")));
    assert_eq!(texts(page.root(), "h1"), ["</title><script>"]);
    let shown = |heading, tag| texts(section(&page, heading).unwrap(), tag);
    for label in labels {
        assert!(shown("Missed sets", "td").contains(&format!("<u>{label}")));
        assert!(shown("Generators", "figcaption").contains(&label.into()));
        for heading in ["Accuracy by class", "Confusion matrix", "Map of the cones"] {
            let place = if label == long { "title" } else { "text" };
            assert!(shown(heading, place).contains(&label.into()), "{label} in {heading}");
        }
    }
    assert!(texts(parse(&report.map_svg().unwrap()).root(), "text").contains(&labels[0].into()));
}

#[test]
fn control_characters_are_spelt_out() {
    let data = dataset([along(0, 4, "a\u{1b}", "a\0\n"), along(1, 4, "b", "b\u{202e}")]);
    let html = html(Method::Msm, &data, &data, None);
    let page = parse(&html);
    let labels = texts(section(&page, "Confusion matrix").unwrap(), "text");
    assert!(labels.contains(&r"a\u{0}\n".into()) && labels.contains(&r"b\u{202e}".into()), "{labels:?}");
}

#[test]
fn each_method_gets_the_plots_that_it_has_a_use_for() {
    let data = lit_shapes(3, 1);
    let splits = Split::random(&data, 2, 2, 0).unwrap();
    for &method in Method::ALL {
        let trainer = Trainer::new().method(method).rank(4);
        let report = Report::run(&trainer, &splits, || {}).unwrap();
        assert_eq!(*report.evaluation(), Evaluation::run(&trainer, &splits, || {}).unwrap());
        let html = report.html().unwrap();
        let page = parse(&html);

        let curve = section(&page, "Accuracy against the number of angles");
        let whole = format!("4 angles: {:.1}%", 100.0 * report.evaluation().accuracy());
        let last = curve.map(|curve| texts(curve, "title").pop().unwrap());
        assert_eq!(last, (method != Method::Auto).then_some(whole), "{method:?}");
        let projects = splits[0].fit(&trainer).unwrap().header().views[0].space != conekit::spec::Space::Own;
        let map = section(&page, "Map of the cones").unwrap();
        assert_eq!(all(map, "title").len(), data.sets.len() * (1 + usize::from(projects)), "{method:?}");
        assert!(section(&page, "Generators").is_none() && !html.contains("NaN%"));
    }
}

#[test]
fn the_curve_agrees_with_training_at_each_number_of_angles() {
    let (train, test) = (lit_shapes(1, 1), lit_shapes(8, 2));
    let splits = [Split::new(&train, &test)];
    for method in [Method::Cmsm, Method::Cmcm, Method::FastWcmcm, Method::Dgk] {
        let trainer = Trainer::new().method(method).rank(5);
        let model = splits[0].fit(&trainer).unwrap();
        let trained =
            |count| Evaluation::run(&trainer.clone().angles(count), &splits, || {}).unwrap().accuracy();
        assert_eq!(
            splits[0].accuracy_by_angles(&trainer, &model, &[1, 3, 9]).unwrap(),
            [1, 3, 5].map(trained)
        );
    }
}

#[test]
fn the_discriminant_space_parts_the_classes_on_the_map() {
    let html = html(Method::Wcmcm, &lit_shapes(4, 1), &lit_shapes(3, 2), None);
    let page = parse(&html);
    let ratio = |facts: &String| {
        let words: Vec<_> = facts.split_once("similarity ")?.1.split(' ').collect();
        Some(words[0].parse::<f64>().ok()? / words[4].parse::<f64>().ok()?)
    };
    let ratios: Vec<_> =
        texts(section(&page, "Map of the cones").unwrap(), "text").iter().filter_map(ratio).collect();
    assert!(matches!(ratios[..], [before, after] if 1.0 < before && before < after), "{ratios:?}");
}

#[test]
fn blank_sets_and_single_rays_are_drawn() {
    let blank = |name| along(usize::MAX, 4, name, "blank");
    let data = dataset([along(0, 4, "a", "ray"), along(0, 4, "b", "ray"), blank("c"), blank("d")]);
    for method in [Method::Auto, Method::Msm, Method::Mcm, Method::Wcmcm, Method::Gk] {
        let html = html(method, &data, &data, Some((2, 2)));
        assert!(!text(parse(&html).root()).contains("NaN"), "{method:?}");
    }
}

#[test]
fn hundreds_of_classes_and_thousands_of_misses_make_a_small_page() {
    let sets = |count: usize, shift: usize| {
        let set = |index: usize| {
            along((index + shift) % 300, 300, &index.to_string(), &format!("class {}", index % 300))
        };
        dataset((0..count).map(set))
    };
    let html = html(Method::Msm, &sets(300, 0), &sets(2400, 1), Some((20, 15)));
    assert!(html.len() < 1 << 20, "{} bytes", html.len());
    let page = parse(&html);
    let says = |heading, words| assert!(text(section(&page, heading).unwrap()).contains(words), "{words}");
    says("Accuracy by class", "worst 48 of 300");
    says("Confusion matrix", "(any other)");
    says("Missed sets", "2400 sets");
    says("Map of the cones", "10 most confused classes");
    says("Generators", "200 most confused classes of 300");
    assert_eq!(rows(section(&page, "Accuracy by class").unwrap()).len(), 300);
}

/// Two classes of two sets, whose images have a bright band along their top or their left.
fn write_images(folder: &Path) {
    for (label, set, frame) in
        (0..12u32).map(|index| (["top", "left"][index as usize % 2], index / 2 % 2, index / 4))
    {
        let place = folder.join(label).join(set.to_string());
        fs::create_dir_all(&place).unwrap();
        let level =
            |x, y| [if (if label == "top" { y } else { x }) < 4 + set + frame { 200u8 } else { 20 }].into();
        image::GrayImage::from_fn(16, 16, level).save(place.join(format!("{frame}.png"))).unwrap();
    }
}

#[test]
fn eval_shows_generators_as_pictures_whatever_the_features() {
    let folder = tempfile::tempdir().unwrap();
    let (data, file) = (folder.path().join("data"), folder.path().join("report.html"));
    write_images(&data);
    for features in ["pixels", "hog", "lbp"] {
        let options = format!("--features={features}");
        let run = conekit(&[
            &"eval",
            &data,
            &"--train-per-class=1",
            &"--size=16x16",
            &options,
            &"--json",
            &"--report",
            &file,
        ]);
        assert_eq!(json_lines(&run).len(), 1);
        let html = fs::read_to_string(&file).unwrap();
        let page = parse(&html);
        let figures = all(page.root(), "figure");
        assert_eq!(figures.len(), 2);
        for (figure, bright, dark) in [(figures[0], (0, 15), (15, 0)), (figures[1], (15, 0), (0, 15))] {
            let first = &pictures(figure)[0];
            assert_eq!((first[bright].0, first[dark].0), ([255], [0]), "{features}");
        }
    }
}

#[test]
fn eval_refuses_a_bad_report_path_before_it_reads_and_harms_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let [data, old, new] = ["data.csv", "old.html", "new.html"].map(|name| folder.path().join(name));
    fs::write(&data, "not a data set").unwrap();
    fs::write(&old, "an old report").unwrap();
    let error = |report: &Path| {
        let run = conekit(&[&"eval", &data, &"--train-per-class=1", &"--report", &report]);
        assert_eq!(run.status.code(), Some(1));
        String::from_utf8(run.stderr).unwrap()
    };
    let missing = "its folder does not exist";
    for (path, cause) in [
        (folder.path().join("missing/report.html"), missing),
        (folder.path().into(), "this is a folder"),
        (old.join("report.html"), missing),
    ] {
        assert!(error(&path).contains(&format!("{}: {cause}", path.display())));
    }
    assert!(error(&data).contains("would replace the data"));
    assert!(error(&old).contains("data.csv") && error(&new).contains("data.csv"));
    assert_eq!(fs::read_to_string(&old).unwrap(), "an old report");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn takes_are_plotted_and_a_missed_one_lies_beside_its_nearest() {
    let (train, mut test) = (gestures(5, 1), gestures(2, 2));
    let copy = train.sets.iter().find(|set| set.name == "lift3").unwrap();
    test.sets.push(Set::new("shake", &copy.frames).named("<i>slip"));
    let html = html(Method::Auto, &train, &test, None);
    let page = parse(&html);
    assert_eq!(all(section(&page, "Takes").unwrap(), "polyline").len(), 5 * 4 * 3);
    let missed = section(&page, "Missed takes").unwrap();
    assert_eq!(texts(missed, "small"), ["<i>slip", "lift3"]);
    assert_eq!(texts(missed, "figcaption"), ["shake, given lift", "nearest: lift"]);
    assert!(text(all(page.root(), "header")[0]).contains("9.1% wrongly accepted"));
    assert!(text(section(&page, "Map of the cones").unwrap()).contains("In the timed views"));
}
