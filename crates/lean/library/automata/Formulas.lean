/-! First-order formulas over the naturals, each with an automaton that is proved to decide it. -/

structure Relation where
  holds : List Int → Prop
  arity : Nat
  law : ∀ xs, xs.length = arity → holds xs → ∀ x ∈ xs, 0 ≤ x
structure Operation where
  value : List Int → Int
  arity : Nat
  natural : ∀ xs, 0 ≤ value xs
  law : ∀ xs, xs.length = arity → value xs ≠ 0 → ∀ x ∈ xs, 0 ≤ x
/-- What formulas may use beyond sums. Below 0, relations are false and operations are 0. -/
structure Signature where
  relations : List Relation
  operations : List Operation
def Signature.relation (σ : Signature) (i : Nat) : Relation := σ.relations.getD i ⟨fun _ => False, 0, nofun⟩
def Signature.operation (σ : Signature) (i : Nat) : Operation :=
  σ.operations.getD i ⟨fun _ => 0, 0, by simp, by simp⟩
def Operation.graph (f : Operation) (xs : List Int) : Prop := f.value xs.dropLast = xs.getLastD 0

inductive Atom
  | linear (orMore : Bool) (cs : List Int) (c : Int)
  | relation (i : Nat)
  | graph (i : Nat)
  deriving DecidableEq
def Atom.holds (σ : Signature) : Atom → List Nat → Prop
  | linear orMore cs c, xs => signHolds orMore (dot cs xs + c)
  | relation i, xs => (σ.relation i).holds (ints xs)
  | graph i, xs => (σ.operation i).graph (ints xs)

inductive Connective | and | or | iff deriving DecidableEq
def Connective.apply : Connective → Bool → Bool → Bool | and => (· && ·) | or => (· || ·) | iff => (· == ·)
def Connective.holds : Connective → Prop → Prop → Prop | and => And | or => Or | iff => Iff

inductive Form
  | const (b : Bool)
  | atom (a : Atom) (vs : List Nat)
  | not (f : Form)
  | join (c : Connective) (f g : Form)
  | ex (v : Nat) (f : Form)
  deriving DecidableEq
def Form.holds (σ : Signature) : Form → (Nat → Nat) → Prop
  | const b, _ => b
  | atom a vs, ρ => a.holds σ (vs.map ρ)
  | not f, ρ => ¬f.holds σ ρ
  | join c f g, ρ => c.holds (f.holds σ ρ) (g.holds σ ρ)
  | ex v f, ρ => ∃ y, f.holds σ (update ρ v y)

/-- An automaton for an atom, wherever its variables are. -/
structure Known (S : Numeration) (σ : Signature) where
  atom : Atom
  arity : Nat
  dfa : Dfa
  reads : Reads S dfa arity (atom.holds σ)
def Known.linear (A orMore cs c off first rest) (h : linearChecks S A orMore cs c off first rest = true) : Known S σ :=
  ⟨.linear orMore cs c, cs.length, A, linear_sound h⟩

/-- On tuples of `k` naturals, the automaton accepts just those that meet `p`. -/
def Spells (S : Numeration) (A : Dfa) (k : Nat) (p : List Int → Prop) : Prop :=
  ∀ xs : List Nat, xs.length = k → (A.Accepts S (ints xs) ↔ p (ints xs))
def Dfa.relation (A : Dfa) (S : Numeration) (k : Nat) : Relation :=
  ⟨A.Accepts S, k, fun _ _ ⟨_, h, _⟩ x hx => (h x hx).1⟩
theorem Dfa.spells (A : Dfa) (S k) : Spells S A k (A.relation S k).holds := fun _ _ => Iff.rfl
def Known.relation (i : Nat) (h : Spells S A k r) (same : (σ.relation i).holds = r := by with_unfolding_all rfl)
    (zero : (List.replicate k 0).foldl A.next A.start = A.start := by decide +kernel) : Known S σ :=
  ⟨.relation i, k, A, (A.reads S k zero).congr (same ▸ h :)⟩
def Known.graph {f : Operation} (i : Nat) (h : Spells S A k f.graph)
    (same : σ.operation i = f := by with_unfolding_all rfl)
    (zero : (List.replicate k 0).foldl A.next A.start = A.start := by decide +kernel) : Known S σ :=
  ⟨.graph i, k, A, (A.reads S k zero).congr (same ▸ h :)⟩

structure Decided (S : Numeration) (σ : Signature) where
  form : Form
  vars : List Nat
  dfa : Dfa
  decides : Decides S dfa vars (form.holds σ)
namespace Decided
def const (b : Bool) : Decided S σ :=
  ⟨.const b, [], ⟨0, fun _ _ => 0, fun _ => b⟩, fun n _ h => by
    clear h; induction n <;> simp_all [Dfa.run, Form.holds]⟩
def atom (k : Known S σ) (vs : List Nat) (h : k.arity = vs.length) : Decided S σ :=
  ⟨.atom k.atom vs, vs, k.dfa, Reads.place (h ▸ k.reads)⟩
def order (a : Decided S σ) (C cs size image) (h : orderChecks S a.dfa C a.vars cs size image = true) : Decided S σ :=
  ⟨a.form, cs, C, a.decides.order h⟩
def not (a : Decided S σ) : Decided S σ := ⟨.not a.form, a.vars, a.dfa.not, a.decides.not⟩
def join (c : Connective) (a b : Decided S σ) (C vs all m first rest)
    (h : productChecks S c.apply a.dfa b.dfa C a.vars b.vars vs all m first rest = true) : Decided S σ :=
  ⟨.join c a.form b.form, vs, C, fun n ρ hρ => by
    rw [product_sound h n ρ hρ, Form.holds, ← a.decides n ρ hρ, ← b.decides n ρ hρ]
    cases c <;> simp [Connective.apply, Connective.holds]⟩
def project (x : Nat) (a : Decided S σ) (C vs w first rest)
    (h : projectionChecks S a.dfa C a.vars vs x w first rest = true) : Decided S σ :=
  ⟨.ex x a.form, vs, C, a.decides.project h⟩
def vacuous (x : Nat) (a : Decided S σ) (h : x ∉ a.vars) : Decided S σ :=
  ⟨.ex x a.form, a.vars, a.dfa, a.decides.vacuous h⟩
end Decided
