//! Rules that were written against rulelab-sdk 0.1.1. This file may never be edited. Each rule is
//! the twin of the formula of its name, and a test exports one of them at a time.
#![allow(dead_code)]

use rulelab_sdk::isotropic::{self, Block, Conditions, Map};
use rulelab_sdk::language::{
    Board, Description, EventList, Instance, Language, Place, Sites, StartRow,
};
use rulelab_sdk::testing::{self, Grid};
use rulelab_sdk::{
    Cell, Edges, Event, Events, Field, Icon, Kernel, KernelError, Measures, Needs, Neighborhood,
    Order, Probabilities, Probability, Rect, Rule, Shape, StartCell, Totals, Values, World,
};

/// What the three rules share.
macro_rules! common {
    () => {
        const ID: &str = "frozen";
        const TITLE: &str = "Frozen";

        fn start(&self, cell: &StartCell) -> Option<u8> {
            Some(((u64::from(cell.chance(0)) * 3) >> 32) as u8)
        }

        fn measures(&self) -> Measures {
            Measures::new(["ones", "pairs"]).quantities(1).range(2)
        }

        fn quantity(&self, _index: usize, cell: &Cell) -> f64 {
            f64::from(cell.state() == 1 && cell.at(2, 0) == 1)
        }

        fn measure(&self, name: &str, totals: &Totals) -> f64 {
            if name == "ones" { totals.count(1) } else { totals.sum(0) }
        }
    };
}

struct Cells(Probabilities<9>);

impl Rule for Cells {
    common!();

    fn new(_: &Values) -> Result<Self, String> {
        Ok(Self(Probabilities::new(|_| 0.5)))
    }

    fn shape(&self) -> Shape {
        Shape::new(3).may_fail(true).sees_edges(false).hexagonal(false).work(10)
    }

    fn next(&self, cell: &Cell) -> u8 {
        let ones = cell.count(Neighborhood::Moore, 1);
        let (x, y) = cell.position();
        if cell.happens(self.0.at(ones), 1) && x != y {
            (cell.state() + ones + cell.at(1, -1)) % 3
        } else {
            cell.state()
        }
    }

    fn state_icon(&self, state: u8) -> Option<Icon> {
        match state {
            1 => Some(Icon::from_pixels(Icon::MAX_SIDE, |_, _| u32::MAX).tinted()),
            _ => Some(Icon::from_shape(|x, y| x < y)),
        }
    }

    fn parse_fallback(_text: &str) -> Option<Result<Values, String>> {
        None
    }

    fn random_notation(_seed: u64) -> Option<String> {
        None
    }

    fn base_rule(&self) -> Option<String> {
        None
    }

    fn base_state(&self, state: u8) -> Option<u8> {
        Some(state)
    }
}

struct Swaps;

impl Rule for Swaps {
    common!();

    fn new(_: &Values) -> Result<Self, String> {
        Ok(Self)
    }

    fn shape(&self) -> Shape {
        Shape::new(3)
    }

    fn needs(&self) -> Needs {
        let worlds = Needs::default().order(Order::Async).edges(&[Edges::Wrap, Edges::Dead]);
        worlds.size_multiple(2, 1).conserves([1]).abilities(c"events measures")
    }

    fn events(&self) -> Option<Events> {
        Some(Events::new(1.5, Neighborhood::VonNeumann.offsets(1)))
    }

    fn react(&self, event: &mut Event) {
        if event.cell().at(1, 1) != 2 {
            event.swap();
        }
    }
}

struct Fields(Kernel);

impl Rule for Fields {
    common!();
    const FIELDS: &[Field] = &[Field::new("heat", 0.0, -1.0..=1.0)];

    fn new(_: &Values) -> Result<Self, String> {
        Ok(Self(Kernel::new(3.0, |r| 1.0 - r)?))
    }

    fn shape(&self) -> Shape {
        Shape::new(3).fields_alone(false)
    }

    fn kernels(&self) -> Vec<(&Kernel, usize)> {
        vec![(&self.0, 0)]
    }

    fn next(&self, cell: &Cell) -> u8 {
        cell.state()
    }

    fn next_fields(&self, cell: &Cell, next: &mut [f32]) {
        next[0] = cell.weighted_mean(0);
    }

    fn start_field(&self, _field: usize, cell: &StartCell) -> Option<f32> {
        Some(cell.position().0 as f32 / cell.world_size().0 as f32)
    }
}

// The rest need only compile.

struct Tongue;

impl Language for Tongue {
    const ID: &str = "tongue";
    const TITLE: &str = "Tongue";
    const FILE_EXTENSION: &str = "tongue";
    const LINE_COMMENT: &str = "#";
    const KEYWORDS: &[&str] = &["if"];
    const BUILT_INS: &[&str] = &["min"];
    const REFERENCE: &str = "Help.";
    type Instance = Self;

    fn compile(_name: &str, _text: &str) -> Result<Self, String> {
        Ok(Self)
    }

    fn describe(&self) -> Description {
        let mut description = Description::default();
        description.title = None;
        description.about = String::new();
        description.params = Vec::new();
        description.order = Order::Sync;
        description.warnings = Vec::new();
        description
    }

    fn create(&self, values: &Values) -> Result<Self, String> {
        let _: (&str, &str) = values.file_text("file")?;
        Ok(Self)
    }

    fn with_defaults(&self, _values: &Values, _order: Order) -> Option<String> {
        None
    }
}

impl Instance for Tongue {
    fn shape(&self) -> Shape {
        Shape::new(2)
    }

    fn fields(&self) -> Vec<Field> {
        let field = Field::from_text("u".into(), 0.0, 0.0..=1.0, "a.tongue:1:1".into());
        let _: (&str, f32) = (field.name(), field.rest());
        vec![field]
    }

    fn step(&self, rect: &mut Rect) -> Result<(), String> {
        let _: (&[u8], &[f32]) = (rect.row_with_halo(-1), rect.field_source(0, 0, 1, 1));
        let _: (usize, u32, &World) = (rect.range(), rect.isa(), rect.world());
        let place: Place = rect.place().at(1, 2);
        let _: ((i64, i64), u64, u32) = (place.position(), place.generation(), place.chance(0));
        rect.field_output(0, 0).fill(0.0);
        Ok(())
    }

    fn update(&self, sites: &mut Sites) -> Result<(), String> {
        let _: &[[u32; 2]] = sites.list();
        let _: &mut Board = sites.board();
        Ok(())
    }

    fn events(&self) -> Option<Events> {
        None
    }

    fn apply(&self, list: &mut EventList) -> Result<(), String> {
        let _: [&[u32]; 4] = [list.own(), list.other(), list.neighbor(), list.bits()];
        let _: (u32, Place, usize) = (list.isa(), list.place_of(0), list.board().stride());
        Ok(())
    }

    fn needs(&self) -> Needs {
        Needs::default().edges(&[Edges::Infinite])
    }

    fn measures(&self) -> Measures {
        Measures::default()
    }

    fn measure(&self, _index: usize, totals: &Totals) -> Result<f64, String> {
        Ok(totals.cells() + totals.weighted(f64::from) + totals.mean(f64::from))
    }

    fn quantify(&self, _index: usize, _rect: &Rect, _values: &mut [f64]) -> Result<(), String> {
        Ok(())
    }

    fn start(&self, row: &mut StartRow) -> Result<bool, String> {
        row.cells().fill(0);
        row.field(0).fill(0.0);
        let (_, world): (Place, &World) = (row.place(), row.world());
        let _: (Option<(u32, u32)>, Option<(i64, i64)>) = (world.size(), world.corner());
        Ok(world.may_have_dead_edges() && world.locate(0, 0) == Some((0, 0)))
    }

    fn state_name(&self, _state: u8) -> Option<String> {
        None
    }

    fn state_color(&self, _state: u8) -> Option<u32> {
        None
    }

    fn state_icon(&self, _state: u8) -> Option<Icon> {
        None
    }
}

fn cells(cell: &Cell, start: &StartCell, event: &mut Event, half: Probability) {
    let _: (Option<u32>, bool, &World) =
        (cell.neighbor_chance(1, 0, 0), cell.has_neighbor(1, 0), cell.world());
    let _: [f32; 4] = [cell.field(0), cell.field_at(0, 1, 1), cell.laplacian(0), start.fraction(0)];
    let _: (u8, Option<u8>, (i32, i32), u32) =
        (event.state(), event.other(), event.offset(), event.bits());
    if start.happens(half, 0) && event.happens(half) {
        event.set_state(1);
        event.set_other(1);
    }
}

fn helpers() -> Result<(), String> {
    let kernel: Result<Kernel, KernelError> = Kernel::new(2.0, |_| 1.0);
    let kernel = kernel?;
    let _: (u16, u64, f32) = (kernel.reach(), kernel.work(), kernel.mean(|_, _| 0.0));
    let (conditions, map): (Conditions, Map) = ("2a".parse()?, "".parse()?);
    let block: Block = isotropic::CENTER | isotropic::HEXAGON | map.seen();
    let _: (bool, bool, [(i32, i32); 9]) =
        (conditions.hold_in(block), map.lives(block), isotropic::PLACES);
    let _ = format!("{conditions}{map}");

    let mut grid = Grid::new(4, 4);
    let _: (&[u8], &[Vec<f32>]) = (&grid.cells, &grid.fields);
    let _: (bool, u64, u64, u32) = (grid.wraps, grid.seed, grid.generation, grid.isa);
    grid.start(&testing::instance::<Cells>(Values::new())?)?;
    let tongue = testing::compile::<Tongue>("", Values::new())?;
    grid.step(&tongue)?;
    grid.update(&tongue, &[[0, 0]])?;
    grid.apply(&tongue, &[[0, 0, 0]])?;
    let _: Vec<f64> = grid.measure(&tongue)?;
    Ok(())
}
