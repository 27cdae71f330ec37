//! A slow simulator that shares no code with rulelab.

use std::collections::BTreeMap;

/// Cells not in state 0, by (y, x).
pub type Live = BTreeMap<(i64, i64), u8>;

/// What a cell at (x, y) becomes, given the state at each offset from it.
pub type Next<'a> = &'a dyn Fn(&dyn Fn(i64, i64) -> u8, (i64, i64)) -> u8;

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub width: i64,
    pub height: i64,
    pub wraps: bool,
    pub cells: Vec<u8>,
}

impl Grid {
    pub fn position(&self, index: usize) -> (i64, i64) {
        (index as i64 % self.width - self.width / 2, index as i64 / self.width - self.height / 2)
    }

    /// The index of the cell at this offset from another, unless it lies beyond a dead edge.
    pub fn neighbor(&self, index: usize, (dx, dy): (i64, i64)) -> Option<usize> {
        let (x, y) = (index as i64 % self.width + dx, index as i64 / self.width + dy);
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        let wrapped = y.rem_euclid(self.height) * self.width + x.rem_euclid(self.width);
        (inside || self.wraps).then_some(wrapped as usize)
    }

    pub fn at(&self, index: usize, dx: i64, dy: i64) -> u8 {
        self.neighbor(index, (dx, dy)).map_or(0, |index| self.cells[index])
    }

    fn next(&self, index: usize, rule: Next) -> u8 {
        rule(&|dx, dy| self.at(index, dx, dy), self.position(index))
    }

    pub fn step(&mut self, rule: Next) {
        self.cells = (0..self.cells.len()).map(|index| self.next(index, rule)).collect();
    }

    /// In the order that `docs/compatibility.md` defines.
    pub fn step_in_random_order(&mut self, rule: Next, seed: u64, generation: u64) {
        let mut random = Xoshiro::keyed([2, seed, generation, 0]);
        let mut order: Vec<usize> = (0..self.cells.len()).collect();
        for last in 1..order.len() {
            order.swap(last, ((random.next() as u128 * (last as u128 + 1)) >> 64) as usize);
        }
        for index in order {
            self.cells[index] = self.next(index, rule);
        }
    }

    pub fn live(&self) -> Live {
        let place = |(index, &state)| ((self.position(index).1, self.position(index).0), state);
        self.cells.iter().enumerate().map(place).filter(|&(_, state)| state != 0).collect()
    }

    /// RLE with one letter for each cell, and no rule but the grid.
    pub fn rle(&self) -> String {
        let letter = |&state: &u8| match state {
            0 => ".".to_string(),
            1..=24 => char::from(b'@' + state).to_string(),
            _ => format!(
                "{}{}",
                char::from(b'o' + (state - 1) / 24),
                char::from(b'A' + (state - 1) % 24)
            ),
        };
        let rows: Vec<String> = self
            .cells
            .chunks(self.width as usize)
            .map(|row| row.iter().map(letter).collect())
            .collect();
        format!("x = {}, y = {}\n{}!\n", self.width, self.height, rows.join("$\n"))
    }
}

pub fn life(
    birth: &[u8],
    survival: &[u8],
    states: u16,
    neighborhood: &str,
    at: &dyn Fn(i64, i64) -> u8,
) -> u8 {
    let mut offsets = vec![(0, -1), (0, 1), (-1, 0), (1, 0)];
    if neighborhood != "von-neumann" {
        offsets.extend([(-1, -1), (1, 1)]);
    }
    if neighborhood == "moore" {
        offsets.extend([(1, -1), (-1, 1)]);
    }
    let alive = offsets.iter().filter(|&&(dx, dy)| at(dx, dy) == 1).count() as u8;
    match at(0, 0) {
        0 => birth.contains(&alive).into(),
        1 if survival.contains(&alive) => 1,
        state => ((u16::from(state) + 1) % states) as u8,
    }
}

pub fn conway(at: &dyn Fn(i64, i64) -> u8, _: (i64, i64)) -> u8 {
    life(&[3], &[2, 3], 2, "moore", at)
}

pub fn cyclic(
    colors: u8,
    threshold: usize,
    range: i64,
    moore: bool,
    at: &dyn Fn(i64, i64) -> u8,
) -> u8 {
    let (state, span) = (at(0, 0), -range..=range);
    let rival = state % colors + 1;
    let offsets = span.clone().flat_map(|dy| span.clone().map(move |dx| (dx, dy)));
    let rivals =
        offsets.filter(|&(dx, dy)| (moore || dx.abs() + dy.abs() <= range) && at(dx, dy) == rival);
    if state != 0 && rivals.count() >= threshold { rival } else { state }
}

/// Reads tidy RLE, as rulelab and Golly write it.
pub fn read_rle(text: &str) -> Live {
    let position =
        text.split_once("Pos=").map_or("0,0", |(_, rest)| rest.split_whitespace().next().unwrap());
    let [left, top] =
        [0, 1].map(|index| position.split(',').nth(index).unwrap().parse::<i64>().unwrap());
    let (mut live, mut x, mut y, mut count, mut high) = (Live::new(), left, top, 0, 0);
    for symbol in text
        .lines()
        .filter(|line| !line.starts_with('#') && !line.starts_with("x ="))
        .flat_map(str::bytes)
    {
        match symbol {
            b'0'..=b'9' => count = count * 10 + i64::from(symbol - b'0'),
            b'p'..=b'y' => high = 24 * (symbol - b'o'),
            b'!' => break,
            b'$' => (x, y, count) = (left, y + count.max(1), 0),
            b'b' | b'.' => (x, count) = (x + count.max(1), 0),
            _ => {
                let state = if symbol == b'o' { 1 } else { high + (symbol - b'@') };
                live.extend((x..x + count.max(1)).map(|x| ((y, x), state)));
                (x, count, high) = (x + count.max(1), 0, 0);
            }
        }
    }
    live
}

pub fn moved(live: &Live, dx: i64, dy: i64) -> Live {
    live.iter().map(|(&(y, x), &state)| ((y + dy, x + dx), state)).collect()
}

/// With its top left corner at the origin.
pub fn normalized(live: &Live) -> Live {
    let (left, top) = (live.keys().map(|cell| cell.1).min(), live.keys().map(|cell| cell.0).min());
    moved(live, -left.unwrap_or(0), -top.unwrap_or(0))
}

/// xoshiro256++ seeded by SplitMix64, from Blackman and Vigna's definition.
pub struct Xoshiro([u64; 4]);

impl Xoshiro {
    pub fn new(mut seed: u64) -> Self {
        Self([(); 4].map(|()| {
            seed = seed.wrapping_add(0x9e3779b97f4a7c15);
            let z = (seed ^ seed >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
            let z = (z ^ z >> 27).wrapping_mul(0x94d049bb133111eb);
            z ^ z >> 31
        }))
    }

    pub fn keyed(words: [u64; 4]) -> Self {
        Self::new(words.into_iter().reduce(|state, word| Self::new(state ^ word).next()).unwrap())
    }

    pub fn next(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << 17, (d ^ b).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }
}

/// A random world with these `states`.
pub fn soup(width: i64, height: i64, wraps: bool, states: u16, seed: u64) -> Grid {
    let mut random = Xoshiro::new(seed);
    let cells = (0..width * height).map(|_| (random.next() % u64::from(states)) as u8).collect();
    Grid { width, height, wraps, cells }
}
