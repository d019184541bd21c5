/-! Each operation of Büchi's decision procedure, as a check of a result that is given. -/

def Reads (S : Numeration) (A : Dfa) (k : Nat) (p : List Nat → Prop) : Prop :=
  ∀ n xs, xs.length = k → (∀ x ∈ xs, x < S.U n) → (A.run S n A.start xs ↔ p xs)
def Decides (S : Numeration) (A : Dfa) (vs : List Nat) (p : (Nat → Nat) → Prop) : Prop :=
  ∀ n ρ, (∀ v, ρ v < S.U n) → (A.run S n A.start (vs.map ρ) ↔ p ρ)
def update (ρ : Nat → Nat) (v x : Nat) : Nat → Nat := fun u => if u = v then x else ρ u

def dfa (digits start : Nat) (next : Nat → Nat) (final : Nat) : Dfa :=
  ⟨start, fun q d => Nat.rec 0 (fun i _ => next i) (Nat.add (Nat.add (Nat.mul q digits) d) 1),
    fun q => Nat.beq (packed 1 final q) 1⟩
def Dfa.step (A : Dfa) (vs : List Nat) (digit : Nat → Nat) (q : Nat) : Nat := (vs.map digit).foldl A.next q
theorem Dfa.run_succ (A : Dfa) {vs : List Nat} :
    A.run S (n + 1) q (vs.map ρ) = A.run S n (A.step vs (ρ · / S.U n) q) (vs.map (ρ · % S.U n)) := by
  simp [run, step, Function.comp_def]

theorem Reads.congr (h : Reads S A k p) (e : ∀ xs, xs.length = k → (p xs ↔ q xs)) : Reads S A k q :=
  fun n xs hk hx => (h n xs hk hx).trans (e xs hk)
theorem Reads.place {vs : List Nat} (h : Reads S A vs.length p) : Decides S A vs fun ρ => p (vs.map ρ) :=
  fun n ρ hρ => h n _ (by simp) (by simp [hρ])

/-! An automaton that stays at its start on leading zeros reads what it accepts. -/

theorem Dfa.run_pad (A : Dfa) (zero : (List.replicate xs.length 0).foldl A.next A.start = A.start)
    (hx : ∀ x ∈ xs, x < S.U n) (k) : A.run S (n + k) A.start xs = A.run S n A.start xs := by
  induction k with
  | zero => rfl
  | succ k ih =>
    have hx x h := Nat.lt_of_lt_of_le (hx x h) (S.U_mono (Nat.le_add_right n k))
    rw [← Nat.add_assoc, run, List.map_eq_replicate_iff.2 fun x h => Nat.div_eq_of_lt (hx x h), zero,
      List.map_congr_left fun x h => Nat.mod_eq_of_lt (hx x h), List.map_id', ih]

def ints (xs : List Nat) : List Int := xs.map fun x : Nat => (x : Int)
theorem Dfa.reads (A : Dfa) (S k) (zero : (List.replicate k 0).foldl A.next A.start = A.start) :
    Reads S A k fun xs => A.Accepts S (ints xs) := by
  rintro n xs rfl hx
  simp only [Accepts, ints, List.map_map, Function.comp_def, Int.toNat_natCast, List.map_id', List.forall_mem_map]
  refine ⟨fun h => ⟨n, by grind, h⟩, fun ⟨m, hm, h⟩ => ?_⟩
  rw [← A.run_pad zero hx m, Nat.add_comm, A.run_pad zero (by grind), h]

/-! Negation and products. -/

def Dfa.not (A : Dfa) : Dfa := ⟨A.start, A.next, fun q => !A.final q⟩
theorem Decides.not (h : Decides S A vs p) : Decides S A.not vs fun ρ => ¬p ρ := by
  have flip n : ∀ q xs, A.not.run S n q xs = !A.run S n q xs := by induction n <;> simp_all [Dfa.run, Dfa.not]
  intro n ρ hρ
  rw [flip]; simp [← h n ρ hρ, Dfa.not]

def Dfa.on (A : Dfa) (reads : Bool) (q d : Nat) : Nat := Bool.rec q (A.next q d) reads
theorem Chain.follows {ok : Nat → α → Nat → α → Bool} (A : Dfa) (us : List Nat) (node : α → Nat)
    (h : ∀ v s d t, ok v s d t = true → node t = A.on (us.contains v) (node s) d) :
    ∀ {vs s t}, Chain ok digit vs s t → node t = A.step (vs.filter us.contains) digit (node s)
  | [], _, _, rfl => rfl
  | v :: _, _, _, ⟨_, first, rest⟩ => by
    rw [follows A us node h rest, h _ _ _ _ first, List.filter_cons]
    cases us.contains v <;> rfl

/-- A label is three nodes, as digits in base `m`. -/
def productChecks (S : Numeration) (op : Bool → Bool → Bool) (A B C : Dfa) (as bs cs vs : List Nat) (m : Nat)
    (first : Layer Nat) (rest : List (Layer Nat)) : Bool :=
  let a s := Nat.mod s m
  let b s := Nat.mod (Nat.div s m) m
  let c s := Nat.div (Nat.div s m) m
  decide (vs.filter as.contains = as ∧ vs.filter bs.contains = bs ∧ vs.filter cs.contains = cs ∧
    a (first.label 0) = A.start ∧ b (first.label 0) = B.start ∧ c (first.label 0) = C.start) &&
  closed S id (fun v s d t => both (Nat.beq (a t) (A.on (as.contains v) (a s) d)) <|
      both (Nat.beq (b t) (B.on (bs.contains v) (b s) d)) (Nat.beq (c t) (C.on (cs.contains v) (c s) d)))
    (fun s => C.final (c s) == op (A.final (a s)) (B.final (b s))) vs first rest

theorem product_sound (h : productChecks S op A B C as bs cs vs m first rest = true) (n ρ) (hρ : ∀ v, ρ v < S.U n) :
    C.run S n C.start (cs.map ρ) = op (A.run S n A.start (as.map ρ)) (B.run S n B.start (bs.map ρ)) := by
  simp only [productChecks, Bool.and_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨fa, fb, fc, sa, sb, sc⟩, h⟩ := h
  rw [← sa, ← sb, ← sc]
  refine closed_sound h (fun n s ρ => C.run S n (Nat.div (Nat.div s m) m) (cs.map ρ) =
    op (A.run S n (Nat.mod s m) (as.map ρ)) (B.run S n (Nat.mod (Nat.div s m) m) (bs.map ρ)))
    (fun _ => eq_of_beq) (fun n s t ρ chain ih => ?_) n ρ hρ
  have ha := chain.follows A as (Nat.mod · m) (by simp +contextual)
  have hb := chain.follows B bs (fun s => Nat.mod (Nat.div s m) m) (by simp +contextual)
  have hc := chain.follows C cs (fun s => Nat.div (Nat.div s m) m) (by simp +contextual)
  simp only [fa, fb, fc, id] at ha hb hc
  simp only [Dfa.run_succ, ← ha, ← hb, ← hc, ih]

/-! The same relation with its variables in another order. `image` is 1 more than a state's partner, or 0. -/

def allLetters (digits : Nat) (f : (Nat → Nat) → Bool) : List Nat → (Nat → Nat) → Bool
  | [], l => f l
  | v :: vs, l => allFew digits fun d => allLetters digits f vs fun u => Bool.rec (l u) d (Nat.beq u v)
theorem allLetters_sound (digit : Nat → Nat) (hd : ∀ v, digit v < digits) :
    ∀ vs l, allLetters digits f vs l = true → ∃ l', f l' = true ∧ ∀ v, v ∈ vs ∨ l v = digit v → l' v = digit v
  | [], l, h => ⟨l, h, by simp⟩
  | v :: vs, l, h => by
    obtain ⟨l', h, e⟩ := allLetters_sound digit hd vs _ (allFew_iff.1 h _ (hd v))
    refine ⟨l', h, fun u hu => e u ?_⟩
    cases c : Nat.beq u v
    · have := Nat.ne_of_beq_eq_false c; simp_all
    · exact .inr (congrArg digit (Nat.eq_of_beq_eq_true c).symm)

def orderChecks (S : Numeration) (A C : Dfa) (as cs : List Nat) (size : Nat) (image : Nat → Nat) : Bool :=
  decide (as ⊆ cs ∧ A.start < size ∧ image A.start = C.start + 1) &&
  allBelow size fun q => Nat.beq (image q) 0 || A.final q == C.final (image q - 1) &&
    allLetters S.digits (fun l => Nat.blt (A.step as l q) size &&
      Nat.beq (image (A.step as l q)) (Nat.succ (C.step cs l (image q - 1)))) cs fun _ => 0

theorem Decides.order (hA : Decides S A as p) (h : orderChecks S A C as cs size image = true) : Decides S C cs p := by
  simp only [orderChecks, Bool.and_eq_true, decide_eq_true_eq, allBelow_iff] at h
  obtain ⟨⟨sub, lt, start⟩, h⟩ := h
  suffices ∀ n ρ q c, (∀ v, ρ v < S.U n) → q < size → image q = c + 1 →
      A.run S n q (as.map ρ) = C.run S n c (cs.map ρ) from fun n ρ hρ => this n ρ _ _ hρ lt start ▸ hA n ρ hρ
  intro n
  induction n with (intro ρ q c hρ hq e; have h := h q hq; simp [e] at h)
  | zero => exact h.1
  | succ n ih =>
    obtain ⟨l, h, same⟩ := allLetters_sound (ρ · / S.U n) (fun v => (S.digit (hρ v)).1) _ _ h.2
    simp only [Dfa.step, List.map_congr_left fun v hv => same v (.inl hv),
      List.map_congr_left fun v hv => same v (.inl (sub hv)), Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq] at h
    rw [Dfa.run_succ, Dfa.run_succ]
    exact ih _ _ _ (fun _ => S.rest_lt _ _) h.1 h.2
