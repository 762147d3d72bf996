//! A formula that KaTeX or MathJax has drawn. The page holds it up to three times: as it looks,
//! as MathML and as TeX.

#[derive(Default)]
pub struct Formula {
    tex: String,
    mathml: String,
    /// The open elements, from the outermost.
    open: Vec<Element>,
}

struct Element {
    name: String,
    children: usize,
    holds: Holds,
    /// It is an exponent or an index, so a brace must close it.
    is_script: bool,
}

#[derive(Clone, Copy)]
enum Holds {
    Drawing,
    MathMl,
    Tex,
}

impl Formula {
    pub fn starts_at(name: &str, class: &str) -> bool {
        matches!(name, "math" | "mjx-container") || class == "katex"
    }

    pub fn open(&mut self, name: &str, class: &str) {
        let mut mark = "";
        let mut holds = Holds::Drawing;
        if let Some(parent) = self.open.last_mut() {
            parent.children += 1;
            holds = parent.holds;
            mark = match (&*parent.name, parent.children) {
                ("msup", 2) | ("msubsup", 3) => "^{",
                ("msub" | "msubsup", 2) => "_{",
                ("mfrac", 2) => "/{",
                _ => "",
            };
        }
        if name == "annotation" || class.contains("mjx-copytext") {
            holds = Holds::Tex;
        } else if name == "math" {
            holds = Holds::MathMl;
        }
        self.mathml += mark;
        self.open.push(Element {
            name: name.to_owned(),
            children: 0,
            holds,
            is_script: !mark.is_empty(),
        });
    }

    pub fn add(&mut self, text: &str) {
        match self.open.last().map(|element| element.holds) {
            Some(Holds::Tex) => self.tex += text,
            Some(Holds::MathMl) => self.mathml += text.trim(),
            _ => {}
        }
    }

    /// Closes one element. After the outermost, it gives the formula between dollar signs.
    pub fn close(&mut self) -> Option<String> {
        if self.open.pop().is_some_and(|element| element.is_script) {
            self.mathml.push('}');
        }
        self.open.is_empty().then(|| {
            let tex = super::with_dollars(&self.tex);
            match tex.trim().trim_matches('$') {
                "" => format!("${}$", self.mathml),
                tex => format!("${tex}$"),
            }
        })
    }
}
