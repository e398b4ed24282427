//! Pictures. The page is tested in a browser, by `web/test/`.

use crate::support::*;
use dfmap::{
    Coord, Error, Map, Query, Region, Scanner, World,
    internal::render::{Colouring, Picture},
};
use image::RgbImage;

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
    for (name, world, [x0, y0], step) in [
        ("@dense.toml --set PERLIN_MIRROR_X=false", dense, [-150, -120], 1),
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
        Err(Error::Request(message)) => message,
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
