//! Changes to an input that follow hints from the programs: what they compare, and their constants.

use super::random::Random;
use super::repair::Edit;
use super::tree::{Domain, Spec};
use super::value::{Occurrence, Value, Values};

/// The numbers and the strings that programs have in them.
#[derive(Default)]
pub struct Constants {
    pub numbers: Vec<i128>,
    pub words: Vec<String>,
}

pub struct Hints<'a> {
    pub constants: &'a Constants,
    /// Values that a program compared on this input, and found not to be equal.
    pub compared: &'a [[i64; 2]],
    /// Another input to take parts from.
    pub donor: Option<&'a Values>,
    /// No size is raised above this.
    pub largest_size: i128,
}

/// One change in the making.
struct Steering<'a, 'r> {
    spec: &'a Spec,
    hints: &'a Hints<'a>,
    /// Those that have atoms.
    occurrences: Vec<Occurrence<'a>>,
    random: &'r mut Random,
}

impl Spec {
    /// A valid input near this one, with its text.
    pub fn steer(
        &self,
        input: &Values,
        hints: &Hints,
        random: &mut Random,
    ) -> Option<(Values, String)> {
        let mut changed: Option<Values> = None;
        for _ in 0..random.weighted(&[(1, 10), (2, 5), (3, 2), (6, 1)]) {
            let last = changed.as_ref().unwrap_or(input);
            let next = match random.one_in(4) {
                true => self.change(last, random),
                false => self.follow(last, hints, random),
            };
            changed = next.or(changed);
        }
        let text = self.publish(changed.as_ref()?)?;
        Some((changed?, text))
    }

    fn follow(&self, input: &Values, hints: &Hints, random: &mut Random) -> Option<Values> {
        let mut occurrences = self.occurrences(input);
        occurrences.retain(|it| !it.value.atoms().is_empty());
        let mut steering = Steering {
            spec: self,
            hints,
            occurrences,
            random,
        };
        self.repair(input, &steering.edit()?)
    }
}

/// The atom that a program sees as this number. It sees a symbol as its code, or as a digit.
fn atom_for(domain: &Domain, number: i128) -> Option<i128> {
    let Domain::Symbols(symbols) = domain else {
        return number.checked_mul(10i128.checked_pow(domain.places())?);
    };
    let code = u32::try_from(number).ok()?;
    let wanted = [char::from_u32(code), char::from_digit(code, 10)];
    let at = symbols.iter().position(|&it| wanted.contains(&Some(it)))?;
    Some(at as i128)
}

impl<'a> Steering<'a, '_> {
    fn edit(&mut self) -> Option<Edit<'a>> {
        let own = self.occurrence()?;
        let is_word = matches!(own.node.domain(), Some(Domain::Symbols(_)));
        let mut edit = match self.random.below(17) {
            0..=2 if is_word && !self.hints.constants.words.is_empty() => self.insert_word(own),
            0..=2 => self.close_gap(own),
            3..=5 => self.replace_compared().or_else(|| self.close_gap(own)),
            6..=8 => self.use_constant(own),
            9..=11 => self.nudge(own),
            12 | 13 => self.relate(own),
            14 => self.shift_two(own),
            15 => self.make_product(own),
            _ => self.borrow(own),
        }?;
        for (old, new) in &mut edit.replace {
            let is_own = |it: &&Occurrence| std::ptr::eq(it.value, *old);
            let node = self.occurrences.iter().find(is_own)?.node;
            if let (true, Value::Scalar(size)) = (self.spec.is_size(node), new) {
                *size = self.hints.largest_size.max(old.atoms()[0]).min(*size);
            }
        }
        Some(edit)
    }

    fn any<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| self.random.pick(options))
    }

    /// Half of the time a node is picked first, so that a single value is not lost among rows.
    fn occurrence(&mut self) -> Option<Occurrence<'a>> {
        let id = self.random.below(2 * self.spec.nodes);
        let mut alike = self.occurrences.clone();
        if alike.iter().any(|it| it.node.id == id) {
            alike.retain(|it| it.node.id == id);
        }
        self.any(&alike)
    }

    fn some_atom(&mut self) -> Option<i128> {
        let atoms = self.occurrence()?.value.atoms();
        self.any(atoms)
    }

    /// Changes one atom, or now and then a run of them or all.
    fn with_atoms(&mut self, own: Occurrence<'a>, new: impl Fn(i128) -> i128) -> Option<Edit<'a>> {
        let mut value = own.value.clone();
        let atoms = value.atoms_mut();
        let [at, other] = [(); 2].map(|()| self.random.below(atoms.len()));
        let run = match self.random.below(8) {
            0 => 0..=atoms.len() - 1,
            1 => at.min(other)..=at.max(other),
            _ => at..=at,
        };
        atoms[run].iter_mut().for_each(|atom| *atom = new(*atom));
        Some(replacing(own, value))
    }

    fn compared(&mut self) -> Option<[i128; 2]> {
        let [left, right] = self.any(self.hints.compared)?.map(i128::from);
        Some(self.random.pick(&[[left, right], [right, left]]))
    }

    /// Where one side of a comparison stands in the input, puts the other.
    fn replace_compared(&mut self) -> Option<Edit<'a>> {
        let [left, right] = self.compared()?;
        let mut places = Vec::new();
        for &own in &self.occurrences {
            for (from, to) in [(left, right), (right, left)] {
                let domain = own.node.domain()?;
                let (Some(from), Some(to)) = (atom_for(domain, from), atom_for(domain, to)) else {
                    continue;
                };
                let found = (own.value.atoms().iter().enumerate()).filter(|it| *it.1 == from);
                places.extend(found.map(|(at, _)| (own, at, to)));
            }
        }
        let (own, at, to) = self.any(&places)?;
        let mut value = own.value.clone();
        value.atoms_mut()[at] = to.saturating_add(self.random.pick(&[0, 0, 0, 0, 1, -1]));
        Some(replacing(own, value))
    }

    /// A side of a comparison is often a sum, in which this value stands alone or as a factor.
    fn close_gap(&mut self, own: Occurrence<'a>) -> Option<Edit<'a>> {
        let [from, to] = self.compared()?;
        let factor = match self.random.below(8) {
            0 | 1 => self.some_atom()?,
            2 => self.any(&self.hints.constants.numbers)?,
            3 => 2 + self.random.any_size(1000),
            4 => {
                let scaled = |atom: i128| atom.saturating_mul(to).checked_div(from).unwrap_or(to);
                return self.with_atoms(own, scaled);
            }
            _ => 1,
        };
        let step = (to - from).checked_div(factor)? + self.random.pick(&[0, 0, 0, 0, 1, -1]);
        self.with_atoms(own, |atom| atom.saturating_add(step))
    }

    fn use_constant(&mut self, own: Occurrence<'a>) -> Option<Edit<'a>> {
        let constant = self.any(&self.hints.constants.numbers)?;
        let number = match self.random.below(10) {
            0 => -constant,
            1 => constant.checked_mul(2 + self.random.any_size(100))?,
            2..=4 => constant + self.random.pick(&[-1, 1]),
            _ => constant,
        };
        if own.node.counts().first().is_some_and(|it| it.is_range()) && self.random.one_in(3) {
            let length = usize::try_from(number.min(self.hints.largest_size)).ok()?;
            return Some(Edit {
                resize: Some((own.value, 0, length)),
                ..Edit::default()
            });
        }
        let atom = atom_for(own.node.domain()?, number)?;
        self.with_atoms(own, |_| atom)
    }

    /// Writes a string of the programs, or its start or its end, into a word.
    fn insert_word(&mut self, own: Occurrence<'a>) -> Option<Edit<'a>> {
        let (words, domain) = (&self.hints.constants.words, own.node.domain()?);
        let spelling = |word: &String| -> Option<Vec<i128>> {
            let atom = |symbol| atom_for(domain, u32::from(symbol).into());
            word.chars().map(atom).collect()
        };
        let first = self.random.below(words.len());
        let word = (words[first..].iter().chain(&words[..first])).find_map(spelling)?;
        let split = self.random.below(word.len());
        let part = (self.random).pick(&[&word[..], &word[..], &word[..=split], &word[split..]]);
        let mut value = own.value.clone();
        let room = value.atoms().len().saturating_sub(part.len());
        let anywhere = self.random.below(room + 1);
        let at = self.random.pick(&[0, room, anywhere]);
        match &mut value {
            Value::List(atoms) if self.random.one_in(8) => *atoms = part.to_vec(),
            Value::List(atoms) if atoms.len() < part.len() || self.random.one_in(2) => {
                let at = if at == room { atoms.len() } else { at };
                atoms.splice(at..at, part.iter().copied());
            }
            _ => (value.atoms_mut()[at..].iter_mut().zip(part)).for_each(|(old, new)| *old = *new),
        }
        Some(replacing(own, value))
    }

    /// A step of any size, so that a climb is as quick far from its goal as near it.
    fn step(&mut self, own: Occurrence) -> Option<i128> {
        let reach = self.any(own.value.atoms())?.saturating_abs().min(1 << 100);
        Some((1 + self.random.any_size(2 * reach + 8)) * self.random.pick(&[-1, 1]))
    }

    fn nudge(&mut self, own: Occurrence<'a>) -> Option<Edit<'a>> {
        let step = self.step(own)?;
        self.with_atoms(own, |atom| atom.saturating_add(step))
    }

    /// Keeps the sum or the difference of two values, and with it what they have achieved.
    fn shift_two(&mut self, own: Occurrence<'a>) -> Option<Edit<'a>> {
        let (step, sign) = (self.step(own)?, self.random.pick(&[-1, 1]));
        self.with_two(own, |which, atom| {
            atom.saturating_add([step, step * sign][which])
        })
    }

    /// No change to one factor of a large product is fine enough, so this chooses both.
    fn make_product(&mut self, own: Occurrence<'a>) -> Option<Edit<'a>> {
        let product = self.compared()?[0];
        let least = 1 + self.random.any_size(product.abs().isqrt());
        let factor = (least..least + 200).min_by_key(|it| product.abs() % it)?;
        self.with_two(own, |which, _| [factor, product / factor][which])
    }

    /// Changes one atom here, and one anywhere.
    fn with_two(
        &mut self,
        own: Occurrence<'a>,
        new: impl Fn(usize, i128) -> i128,
    ) -> Option<Edit<'a>> {
        let other = self.occurrence()?;
        let mut values = vec![(own.value, own.value.clone())];
        if !std::ptr::eq(own.value, other.value) {
            values.push((other.value, other.value.clone()));
        }
        for (which, at) in [(0, 0), (1, values.len() - 1)] {
            let atoms = values[at].1.atoms_mut();
            let atom = &mut atoms[self.random.below(atoms.len())];
            *atom = new(which, *atom);
        }
        Some(Edit {
            replace: values,
            ..Edit::default()
        })
    }

    /// Makes a value from others, as statements often have it.
    fn relate(&mut self, own: Occurrence<'a>) -> Option<Edit<'a>> {
        let (first, second) = (self.some_atom()?, self.some_atom()?);
        let atom = match self.random.below(8) {
            0 => first.checked_add(second)?,
            1 => first.checked_sub(second)?,
            2 => first.checked_mul(second)?,
            3 => first.checked_div(second)?,
            4 => first,
            5 => (self.occurrence()?.value.atoms().iter())
                .try_fold(0i128, |sum, &atom| sum.checked_add(atom))?,
            _ => {
                let limit = self.random.pick(&[1_000_000_000, 1 << 31, 1i128 << 63]);
                let most = limit.checked_ilog(first.checked_abs()?)?;
                first.checked_pow(most - self.random.any_size(most.into()) as u32)?
            }
        };
        let atom = atom.saturating_add(self.random.pick(&[0, 0, 0, 0, 1, -1]));
        self.with_atoms(own, |_| atom)
    }

    fn borrow(&mut self, own: Occurrence<'a>) -> Option<Edit<'a>> {
        let mut alike = self.spec.occurrences(self.hints.donor?);
        alike.retain(|it| it.node.id == own.node.id);
        let (theirs, mut value) = (self.any(&alike)?.value.atoms(), own.value.clone());
        let at = self.random.below(value.atoms().len());
        (value.atoms_mut()[at..].iter_mut().zip(theirs)).for_each(|(old, new)| *old = *new);
        Some(replacing(own, value))
    }
}

fn replacing(own: Occurrence, value: Value) -> Edit {
    Edit {
        replace: vec![(own.value, value)],
        ..Edit::default()
    }
}
