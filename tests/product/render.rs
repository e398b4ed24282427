//! Pictures. The page is tested in a browser, by `web/test/`.

mod secrets;

use crate::support::*;
use dfmap::{
    Colouring, Coord, Error, Map, Monitor, Picture, Query, Region, Scanner, World,
    internal::render::is_made_by_explore,
};
use image::RgbImage;
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

const SPACE_COLOURS: [u32; 4] = [0x186469, 0x24247d, 0x000000, 0x038700];

fn picture(sandbox: &Sandbox, line: &str) -> RgbImage {
    sandbox.ok(&format!("render {line} -o out.png"));
    image::load_from_memory(&sandbox.read("out.png")).unwrap().into_rgb8()
}

fn colour(image: &RgbImage, x: u32, y: u32) -> u32 {
    image[(x, y)].0.into_iter().fold(0, |rgb, channel| rgb << 8 | u32::from(channel))
}

fn count(image: &RgbImage, rgb: u32) -> usize {
    image.enumerate_pixels().filter(|&(x, y, _)| colour(image, x, y) == rgb).count()
}

#[test]
fn terrain_is_exact_at_every_pixel_with_north_up() {
    let sandbox = Sandbox::new();
    let dense = World::from_file(data("dense.toml")).unwrap().with("PERLIN_MIRROR_X", "false").unwrap();
    let aztec = World::preset("aztec").unwrap().with("PERLIN_LENGTH_SCALE", "128").unwrap();
    for (name, world, [x0, y0], step) in [
        ("@dense.toml --set PERLIN_MIRROR_X=false", dense, [-150, -120], 1),
        ("aztec --set PERLIN_LENGTH_SCALE=128", aztec, [-150, -120], 1),
        ("punk-r1 --inner-radius 0", World::preset("punk-r1").unwrap(), [60_000, -10_000], 101),
    ] {
        let rect = format!("--rect {x0},{y0},{},{}", x0 + 300 * step, y0 + 200 * step);
        let image = picture(&sandbox, &format!("{name} --set INIT_PERLIN_MAX=0 --bare --size 300 {rect}"));
        let mut terrain = world.terrain();
        assert_eq!(image.dimensions(), (300, 200));
        for (x, y, _) in image.enumerate_pixels() {
            let at = Coord::new(x0 + x as i32 * step + step / 2, y0 + (199 - y as i32) * step + step / 2);
            assert_eq!(colour(&image, x, y), SPACE_COLOURS[terrain.space(at) as usize], "{name} at {at}");
        }
        assert!(SPACE_COLOURS[..3].iter().all(|&rgb| count(&image, rgb) > 100));
    }
}

#[test]
fn planets_take_their_biomes_colour_and_obey_filters() {
    let sandbox = Sandbox::dense();
    let lava = coord(&sandbox.json("planets dense.dfmap --biome lava --near 0,0 --within 400")[0]);
    let view = format!("dense.dfmap --bare --top 0 --size 405 --center {},{} --radius 40", lava.x, lava.y);
    assert_eq!(colour(&picture(&sandbox, &view), 202, 202), 0xff5100);
    assert_eq!(count(&picture(&sandbox, &format!("{view} --biome ice")), 0xff5100), 0);
    assert!(count(&picture(&sandbox, "dense.toml --layer biome --bare --size 200"), 0xff5100) > 100);
}

#[test]
fn an_unscanned_area_does_not_look_empty() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan round5 --set PLANET_RARITY=999999999 -o m.dfmap --rect -64,-64,0,64");
    let image = picture(&sandbox, "m.dfmap --bare --size 128 --rect -64,-64,64,64");
    assert!(
        image.enumerate_pixels().all(|(x, y, _)| SPACE_COLOURS.contains(&colour(&image, x, y)) == (x < 64))
    );
}

#[test]
fn a_finished_picture_has_its_frame_rim_and_homes() {
    let sandbox = Sandbox::dense();
    let whole = picture(&sandbox, "dense.dfmap --size 1000");
    let plain = picture(&sandbox, "dense.dfmap --size 1000 --top 0");
    assert_eq!(whole.dimensions(), (1000, 1000));
    assert!(count(&whole, 0xdddddd) > 500 && count(&whole, 0xffc857) > count(&plain, 0xffc857) + 2000);
    assert!(picture(&sandbox, "dense.dfmap --size 1000 --top 0 --title <b>Ünïcode</b>") != plain);
    let opening = picture(&sandbox, "dense.dfmap --size 600 --bare --home -495,21");
    assert!(count(&opening, 0xffc857) > 100);
}

#[test]
fn a_program_draws_what_the_command_draws() {
    let sandbox = Sandbox::dense();
    let map = Map::open(sandbox.path("dense.dfmap")).unwrap();
    let ranking = Query::new().top(2).rank(&map, &mut Scanner::new()).unwrap();
    let picture = Picture::of_map(&map).title("dense").size(300).colouring(Colouring::Biome).homes(&ranking);
    picture.write_png(sandbox.path("program.png")).unwrap();
    picture.write_page(sandbox.path("program.html")).unwrap();
    for extension in ["png", "html"] {
        sandbox.ok(&format!("render dense.dfmap --size 300 --layer biome --top 2 -o command.{extension}"));
        assert!(
            sandbox.read(&format!("command.{extension}")) == sandbox.read(&format!("program.{extension}"))
        );
    }

    let refusal = |picture: Picture| match picture.write_png(sandbox.path("refused.png")) {
        Err(Error::Request(error)) => error.to_string(),
        other => panic!("{other:?}"),
    };
    assert!(refusal(Picture::of_map(&map).size(15)).contains("from 16 to 8192"));
    assert!(refusal(Picture::of_world(map.world()).opening_from(Coord::ORIGIN)).contains("no map"));
}

#[test]
fn a_view_can_follow_the_scanned_area() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan round5 -o m.dfmap --rect 64,64,128,128");
    let map = Map::open(sandbox.path("m.dfmap")).unwrap();
    let view = |picture: Picture| picture.size(16).write_png(sandbox.path("out.png")).unwrap().view;
    let around_scan = Region::disc(Coord::new(96, 96), 35);
    assert_eq!(
        view(Picture::of_map(&map).view_scanned_area()),
        view(Picture::of_map(&map).view(around_scan))
    );
}

/// The legend of a picture of size 1,000, above the small map of the world.
fn legend(sandbox: &Sandbox, line: &str) -> RgbImage {
    image::imageops::crop_imm(&picture(sandbox, &format!("{line} --size 1000")), 840, 80, 160, 760).to_image()
}

#[test]
fn the_legend_lists_what_is_in_view_even_outside_the_world() {
    const HATCHED_SWATCH: u32 = 0x4a5267;
    let sandbox = Sandbox::dense();
    let outside = "dense.dfmap --top 0 --rect 5000,5000,5016,5016";
    let terrain = picture(&sandbox, "dense.toml --bare --size 16 --rect 5000,5000,5016,5016");
    let legend = legend(&sandbox, outside);
    for rgb in SPACE_COLOURS {
        assert_eq!(count(&legend, rgb) > 0, count(&terrain, rgb) > 0, "{rgb:06x}");
    }
    assert!(SPACE_COLOURS.iter().any(|&rgb| count(&legend, rgb) == 0), "the view should lack some kind");
    assert!(count(&legend, HATCHED_SWATCH) > 0);
}

#[test]
fn the_legend_has_a_row_for_taken_planets_only_if_one_is_in_view() {
    let sandbox = Sandbox::new();
    let revealed = r#"revealedPlanets=[{"x":5,"y":5,"level":3,"planetType":0,"isOwned":true}]"#;
    sandbox.ok(&format!("scan round5 --set {revealed} --rect 0,0,16,16 -o m.dfmap"));
    let has_red = |view: &str| {
        let legend = legend(&sandbox, &format!("m.dfmap --top 0 --rect {view}"));
        legend.pixels().any(|pixel| pixel[0] > 200 && pixel[1] < 100 && pixel[2] > 80 && pixel[2] < 120)
    };
    assert!(has_red("0,0,16,16"));
    assert!(!has_red("8,8,16,16"));
}

#[test]
fn drawing_reports_progress_and_a_cancelled_picture_leaves_no_file() {
    let sandbox = Sandbox::dense();
    let map = Map::open(sandbox.path("dense.dfmap")).unwrap();
    let ranking = Query::new().top(2).rank(&map, &mut Scanner::new()).unwrap();
    let files = sandbox.files();
    let cancelled_during = |task: &'static str| {
        let flag = Arc::new(AtomicBool::new(false));
        let monitor = Monitor::new()
            .cancel_on(flag.clone())
            .on_progress(move |progress| _ = flag.fetch_or(progress.task == task, Ordering::Relaxed));
        Picture::of_map(&map).size(100).homes(&ranking).monitor(monitor)
    };
    for task in ["Working out the terrain", "Reading planets", "Compressing the picture"] {
        let outcome = cancelled_during(task).write_png(sandbox.path("out.png"));
        assert!(matches!(outcome, Err(Error::Interrupted)), "{task}");
    }
    let outcome = cancelled_during("Playing openings").write_page(sandbox.path("out.html"));
    assert!(matches!(outcome, Err(Error::Interrupted)));
    assert_eq!(sandbox.files(), files);
}

#[test]
fn only_a_picture_that_explore_made_is_known_as_one() {
    let sandbox = Sandbox::new();
    let world = World::preset("round5").unwrap();
    let small = || Picture::of_world(&world).size(16);
    small().made_by_explore().write_png(sandbox.path("explored.png")).unwrap();
    small().write_png(sandbox.path("rendered.png")).unwrap();
    sandbox.write("text.png", "Software\0dfmap explore");
    assert!(is_made_by_explore(&sandbox.path("explored.png")));
    for name in ["rendered.png", "text.png", "missing.png", "."] {
        assert!(!is_made_by_explore(&sandbox.path(name)), "{name}");
    }
    let pixels = |name: &str| image::load_from_memory(&sandbox.read(name)).unwrap();
    assert!(pixels("explored.png") == pixels("rendered.png"));
}

#[test]
fn an_openings_rings_follow_the_worlds_decay() {
    const RING_COLOUR: u32 = 0xe8ebf2;
    let sandbox = Sandbox::new();
    for (world, rings_in_ranges) in [("round5", [0.8625, 1.737]), ("aztec", [2.16, 3.24])] {
        sandbox.ok(&format!("scan {world} --set PLANET_RARITY=256 --rect 0,0,64,64 -o {world}.dfmap"));
        let home = &sandbox.json(&format!("planets {world}.dfmap --level 0 --type planet"))[0];
        let at = pair(home);
        // Two pixels to a unit, with the home in the middle.
        let view = format!("--bare --size 2802 --center {at} --radius 700");
        let image = picture(&sandbox, &format!("{world}.dfmap --home {at} --horizon 1s {view}"));
        let mut pixels_on_ring = [0, 0];
        for (x, y, _) in image.enumerate_pixels().filter(|&(x, y, _)| colour(&image, x, y) == RING_COLOUR) {
            let [dx, dy] = [x, y].map(|pixel| (f64::from(pixel) - 1400.5) / 2.0);
            // The labels are above and below.
            if dx.abs() > dy.abs() {
                let is_on = |ranges: &f64| (dx.hypot(dy) - ranges * number(&home["range"])).abs() < 2.5;
                pixels_on_ring[rings_in_ranges.iter().position(is_on).expect(world)] += 1;
            }
        }
        assert!(pixels_on_ring.iter().all(|&pixels| pixels > 50), "{world}: {pixels_on_ring:?}");
    }
}

/// Scans `rect` in one layer of a world with three.
fn scan_layer(sandbox: &Sandbox, layer: u32, rect: &str) {
    let world = "round5 --set PLANET_RARITY=512 --set INIT_PERLIN_MAX=0 --set DEPTH=3";
    sandbox.ok(&format!("scan {world} --set LAYER={layer} --rect {rect} -o z{layer}.dfmap"));
}

#[test]
fn overlaid_layers_colour_planets_by_height_and_hatch_what_any_lacks() {
    let sandbox = Sandbox::new();
    scan_layer(&sandbox, 0, "0,0,64,64");
    scan_layer(&sandbox, 2, "16,0,48,64");
    let view = "--rect 0,0,64,64 --size 640 --bare";
    let image = picture(&sandbox, &format!("z2.dfmap z0.dfmap {view}"));
    assert!(image == picture(&sandbox, &format!("z0.dfmap z2.dfmap {view}")));
    let key = legend(&sandbox, "z0.dfmap z2.dfmap --rect 0,0,64,64");
    for (map, rgb) in [("z0.dfmap", 0xa45cff), ("z2.dfmap", 0xfffbd0)] {
        let at = coord(&sandbox.json(&format!("planets {map}"))[0]);
        assert_eq!(colour(&image, 10 * at.x as u32 + 5, 634 - 10 * at.y as u32), rgb, "{map}");
        assert!(count(&key, rgb) > 0, "{map}");
    }

    let terrain = picture(&sandbox, &format!("z0.dfmap z2.dfmap {view} --level 9"));
    for (x, y, _) in terrain.enumerate_pixels() {
        assert_eq!(SPACE_COLOURS.contains(&colour(&terrain, x, y)), (160..480).contains(&x));
    }
}

#[test]
fn only_other_layers_of_the_same_world_are_overlaid() {
    let sandbox = Sandbox::new();
    scan_layer(&sandbox, 0, "0,0,16,16");
    scan_layer(&sandbox, 1, "0,0,16,16");
    sandbox.ok("scan round5 --rect 0,0,16,16 -o flat.dfmap");
    sandbox.ok("scan round5 --set DEPTH=4 --set LAYER=2 --rect 0,0,16,16 -o other.dfmap");
    sandbox.says("render z0.dfmap flat.dfmap -o out.png", 1, &["flat.dfmap", "a flat world"]);
    sandbox.says("render flat.dfmap z0.dfmap -o out.png", 1, &["flat.dfmap", "a flat world"]);
    sandbox.says("render z0.dfmap z1.dfmap z0.dfmap -o out.png", 1, &["same layer"]);
    sandbox.says("render z0.dfmap other.dfmap -o out.png", 1, &["PLANET_RARITY is", "DEPTH is 4, not 3"]);
    sandbox.says("render round5 z1.dfmap -o out.png", 2, &["need a map"]);
    sandbox.says("render z0.dfmap z1.dfmap -o out.png --home 1,1", 2, &["--home"]);
    sandbox.says("render z0.dfmap z1.dfmap -o out.html", 1, &["only one layer"]);
    assert!(!sandbox.path("out.png").exists());
}

#[test]
fn a_layers_picture_names_its_layer() {
    let sandbox = Sandbox::new();
    let layer =
        |z: u32| picture(&sandbox, &format!("round5 --set DEPTH=3 --set LAYER={z} --title a --size 400"));
    assert!(layer(0) != layer(1));
}

#[test]
fn odd_views_are_drawn_and_bad_ones_refused() {
    let sandbox = Sandbox::dense();
    for view in [
        "--rect 0,0,1,1",
        "--rect 2147483584,-2147483648,2147483648,-2147483584",
        "--rect -2147483648,0,2147483648,1",
        "--radius 0 --bare",
    ] {
        assert_eq!(picture(&sandbox, &format!("dense.dfmap --size 16 {view}")).width(), 16);
    }
    sandbox.says("render round5 -o big.png --size 100000", 2, &["--size", "8192"]);
    sandbox.says("render round5 -o map.gif", 2, &[".png or .html"]);
    sandbox.says("render round5 -o home.png --home 1,1", 2, &["need a map"]);
    sandbox.write("map.png", sandbox.read("dense.dfmap"));
    sandbox.says("render round5 -o map.png", 1, &["is a map"]);
}

#[test]
fn a_picture_with_marks_shows_neither_the_best_homes_nor_the_keys() {
    let sandbox = Sandbox::dense();
    let draw = |flags: &str| {
        sandbox.ok(&format!("render {flags} --size 300 -o out.png"));
        sandbox.read("out.png")
    };
    // The planet key leaves the terrain as it is, so it could show only in the text or the metadata.
    let [usual, other] = ["dense.toml", "dense.toml --set PLANETHASH_KEY=99"];
    let marks = "--mark -200,100,Ada,Bo --mark (300,-20)";
    assert_eq!(draw(&format!("{usual} {marks}")), draw(&format!("{other} {marks}")));

    // With its only mark out of view, the map is as it is with no homes.
    let bare = "dense.dfmap --bare --horizon 5m";
    assert_eq!(draw(&format!("{bare} --mark 9000,0")), draw(&format!("{bare} --top 0")));
    assert_ne!(draw(&format!("{bare} --mark 100,0")), draw(&format!("{bare} --top 0")));
    sandbox.says("render dense.toml --mark 9000,0 --size 64 -o out.png", 0, &["outside the view"]);
    sandbox.says("render dense.toml --mark 1,Ada -o out.png", 2, &["X,Y"]);
}

#[test]
fn a_small_scan_is_framed_by_default() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan arena --rect 1024,1024,1280,1280 -o small.dfmap");
    for (source, expected) in [("small.dfmap", 1000.0..1300.0), ("arena", -6000.0..-5000.0)] {
        let rect = sandbox.json(&format!("render {source} -o out.png --size 100 --top 0"))["rect"].clone();
        assert!(expected.contains(&rect[0].as_f64().unwrap()), "{source}: {rect}");
    }
}

#[test]
fn a_poster_depends_only_on_the_terrain_and_its_title() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan arena --rect 0,0,512,512 -o secret-name.dfmap");
    let poster = |line: &str| {
        sandbox.ok(&format!("render {line} --public -o poster.png"));
        sandbox.read("poster.png")
    };
    let usual = image::load_from_memory(&poster("arena")).unwrap();
    assert_eq!((usual.width(), usual.height()), (1200, 630));
    let small = poster("arena --size 300");
    assert!(small == poster("secret-name.dfmap --size 300"));
    assert!(small == poster("arena --size 300 --set PLANETHASH_KEY=5"));
    assert!(small != poster("arena --size 300 --set SPACETYPE_KEY=5"));
    assert!(small != poster("arena --size 300 --title Friday"));

    for (flags, words) in [
        ("-o poster.html", "only a PNG"),
        ("-o poster.png --show-keys", "--show-keys"),
        ("-o poster.png --level 3..", "no area or filter"),
    ] {
        sandbox.says(&format!("render secret-name.dfmap --public {flags}"), 2, &[words]);
    }
}

#[test]
fn a_poster_warns_of_guessable_keys_and_of_characters_that_it_cannot_draw() {
    let sandbox = Sandbox::new();
    let said = |flags: &str, words: &[&str]| {
        sandbox.says(&format!("render arena --public --size 100 -o poster.png {flags}"), 0, words)
    };
    said("--set SPACETYPE_KEY=7002", &["SPACETYPE_KEY is small", "--all-keys"]);
    said("--title Ü夜", &["drawn as boxes: 夜"]);
    for flags in ["--title Ünïcode", "--set SPACETYPE_KEY=3070548985992132"] {
        assert!(!said(flags, &[]).contains("warning"), "{flags}");
    }
}
