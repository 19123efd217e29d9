title: "spacy-argthread"
description: >
  Train, evaluate and package pipelines that turn threads into argument graphs.
  docs/training.md walks through it.

vars:
  # A folder with local copies of the corpora: --vars.corpora FOLDER. The default is the download
  # address of cmv-modes; its "#" makes the server ignore the file name that the asset appends.
  corpora: "https://codeload.github.com/chridey/change-my-view-modes/tar.gz/d1fe2b30#"
  # Your own gold threads, in place of cmv-modes
  threads: ""
  # The fold that "train" holds out and "evaluate" scores
  fold: 0
  config: "configs/en_sm.cfg"
  gpu: -1
  # What "evaluate" and "package" take: a folder, or a bundled pipeline such as en_sm
  model: "training/model-last"
  # The wheel is named after the language and this; by default the pipeline's name, or argthread_sm
  name: ""
  # The pipeline that "finetune" starts from
  base: "en_sm"
  # Gold threads for "crossvalidate", "rebuild" and "levers" to score on
  pipelines: ""
  gold: ""
  # The same for "rebuild-ja"
  gold_ja: ""
  # Raw text or threads for "pretrain", in place of the project's own raw corpus
  raw: ""
  negatives: "topic"
  pretrain_steps: 3000
  # A folder of PDTB pipe files, in place of GDTB
  pdtb: ""
  # Options of "coherence-tables", such as --steps 3000 --large-steps 100000
  coherence_settings: "--seeds 3"
  # Training options of "experiments". "" gives the paper's own settings, from configs/pcpa.cfg.
  experiment_settings: "--embed-width 64 --width 64 --pointer-width 32 --dropout 0.8 --learn-rate 0.01 --epochs 100 --eval-every 4"

directories: ["assets", "metrics", "training"]

# Those marked extra are for all but "train" and "crossvalidate": spacy project assets --extra
# The archives are checked when they are read, by the files in them: see corpus/checksums.json.
assets:
  - dest: "assets/cmv-modes.tar"
    url: "${vars.corpora}/cmv-modes.tar.xz"
    description: "Labelled Reddit threads (Hidey et al. 2017, Chakrabarty et al. 2019)"
  - dest: "assets/cdcp/CDCP_joint_train.json"
    url: "https://raw.githubusercontent.com/mohammadoumar/AMwithLLMs/395d7634/cdcp/datasets/CDCP_joint_train.json"
    checksum: "ef252ce2bdd523b841d26f4b2d74f138"
    description: "Public comments with support links (Park and Cardie 2018)"
    extra: true
  - dest: "assets/cmv-chains.tar"
    url: "https://raw.githubusercontent.com/UKPLab/naacl2018-before-name-calling-habernal-et-al/cf5df197/experiments/sampled-threads-ah-delta-context3.tar.bz2"
    description: "Reddit reply chains (Habernal et al. 2018), which corpus/ has model labels for"
  - dest: "assets/subreddit-agreement.tar"
    url: "https://codeload.github.com/YuanyuanLei69/SubReddit_agreement_dataset/tar.gz/692fbddc"
    description: "Quote and response pairs from Reddit (Lei and Huang 2022)"
    extra: true
  - dest: "assets/arguebase.tar"
    url: "https://codeload.github.com/recap-utr/arguebase-public/tar.gz/807123a3"
    description: "Quote and response pairs from forums (Walker et al. 2012)"
    extra: true
  - dest: "assets/microtexts.tar"
    url: "https://codeload.github.com/peldszus/arg-microtexts/tar.gz/6707c133"
    description: "Short arguments (Peldszus and Stede 2015), for the experiments only"
    extra: true
  - dest: "assets/gum.tar"
    url: "https://codeload.github.com/amir-zeldes/gum/tar.gz/72ce5ac1"
    description: "GDTB's discourse relations (Liu et al. 2024)"
    extra: true
  - dest: "assets/iac.tar"
    url: "https://codeload.github.com/sl-m-lab/Internet-Argument-Corpus/tar.gz/95e3d0dc"
    description: "Unlabelled forum threads (Walker et al. 2012); those whose id ends in 0 are used"
    extra: true
  - dest: "assets/kwdlc.tar"
    url: "https://codeload.github.com/ku-nlp/KWDLC/tar.gz/c6ae49d2"
    description: "Japanese discourse relations (Kawahara et al. 2014, Kishimoto et al. 2020)"
    extra: true
  - dest: "assets/kyoto-wiki.tar"
    url: "https://codeload.github.com/venali/BilingualCorpus/tar.gz/e5fcb65f"
    description: "Japanese articles with translations (NICT); the files that end in 0.xml are used"
    extra: true

workflows:
  train: ["prepare", "fit"]
  rebuild-all: ["verdicts", "rebuild", "rebuild-ja"]
  all: ["prepare", "fit", "evaluate", "package"]
  crossvalidate: ["prepare", "fit-folds"]
  experiments: ["prepare", "experiments-train", "experiments-report"]
  discourse: ["pretrain", "prepare-relations", "fit-relations"]
  coherence-experiments: ["coherence-tables", "coherence-linkers"]

commands:
  - name: "prepare"
    help: "Convert cmv-modes and cmv-chains, or read your own threads, and hold one fold out"
    script:
      - 'python -m scripts.pipelines prepare "--threads=${vars.threads}" "--corpora=${vars.corpora}" --fold ${vars.fold}'

  - name: "fit"
    help: "Train the config into training/model-last"
    script:
      - 'python -m spacy train "${vars.config}" --output training --paths.train corpus/data/train.jsonl --paths.dev corpus/data/dev.jsonl --gpu-id ${vars.gpu}'
    deps: ["corpus/data/train.jsonl", "corpus/data/dev.jsonl"]

  - name: "evaluate"
    help: "Score the model on the held-out fold"
    script:
      - 'python -m spacy_argthread evaluate corpus/data/dev.jsonl --model "${vars.model}" --output metrics/evaluate.json'
    deps: ["corpus/data/dev.jsonl"]

  - name: "package"
    help: "Build wheels in packages/: the model's or, by default, also the shipped pipelines'"
    script:
      - 'python -m scripts.pipelines package "${vars.model}" "${vars.name}"'

  - name: "finetune"
    help: "Go on training a shipped pipeline on your gold threads or corrected sheet"
    script:
      - 'python -m scripts.pipelines finetune "${vars.base}" "${vars.threads}" training/finetuned'

  - name: "fit-folds"
    help: "Train the config without each fold, and score the pooled predictions"
    script:
      - 'python -m scripts.pipelines crossvalidate "${vars.config}" "--gold=${vars.gold}"'
    deps: ["corpus/data/all.jsonl"]

  - name: "verdicts"
    help: "Train the shipped pipelines' verdict classifiers, and replace them; goes on where it stopped"
    script:
      - 'python -m scripts.pipelines verdicts "--corpora=${vars.corpora}" "--pipelines=${vars.pipelines}"'

  - name: "rebuild"
    help: "Train and score en_trf and en_sm, and replace them in the package; goes on where it stopped"
    script:
      - 'python -m scripts.pipelines rebuild "--corpora=${vars.corpora}" "--gold=${vars.gold}"'

  - name: "rebuild-ja"
    help: "The same for xx_trf, ja_trf and ja_sm"
    script:
      - 'python -m scripts.pipelines rebuild-ja "--corpora=${vars.corpora}" "--gold=${vars.gold_ja}"'

  - name: "themes"
    help: "Tune the theme encoders, train the text scores, and replace them in the package"
    script:
      - 'python -m scripts.tune_theme_encoder en "--corpora=${vars.corpora}"'
      - 'python -m scripts.tune_theme_encoder xx "--corpora=${vars.corpora}"'
      - "python -m scripts.train_text_scores"

  - name: "pretrain"
    help: "Pretrain an encoder for coherence into training/coherence; goes on where it stopped"
    script:
      - 'python -m scripts.discourse pretrain training/coherence "--raw=${vars.raw}" "--corpora=${vars.corpora}" --negatives ${vars.negatives} --steps ${vars.pretrain_steps}'

  - name: "prepare-relations"
    help: "Convert the implicit relations of GDTB, or of your PDTB"
    script:
      - 'python -m scripts.discourse prepare "--corpora=${vars.corpora}" "--pdtb=${vars.pdtb}"'

  - name: "fit-relations"
    help: "Train the paper's relation classifier from that encoder, and score it on the test part"
    script:
      - 'python -m spacy train configs/discourse_paper.cfg --output training/relations --paths.train corpus/data/relations-train.jsonl --paths.dev corpus/data/relations-dev.jsonl --paths.pretrained training/coherence --gpu-id ${vars.gpu}'
      - 'python -m spacy_argthread evaluate corpus/data/relations-test.jsonl --model training/relations/model-best --output metrics/relations.json'
    deps: ["corpus/data/relations-train.jsonl", "training/coherence/coherence.safetensors"]

  - name: "coherence-tables"
    help: "Train the cells of the coherence paper's Tables 1 and 3; goes on where it stopped"
    script:
      - 'python -m scripts.discourse experiments "--corpora=${vars.corpora}" "--pdtb=${vars.pdtb}" ${vars.coherence_settings}'

  - name: "coherence-linkers"
    help: "Measure whether discourse features improve the argument components"
    script:
      - 'python -m scripts.discourse linkers "--corpora=${vars.corpora}"'

  - name: "levers"
    help: "Measure what each part of en_trf's training data adds"
    script:
      - 'python -m scripts.pipelines levers "--corpora=${vars.corpora}" "--gold=${vars.gold}"'

  - name: "experiments-train"
    help: "Train the paper's models and baselines on each fold; goes on where it stopped"
    script:
      - 'python -m scripts.baselines train corpus/data/all.jsonl --output metrics/experiments "--corpora=${vars.corpora}" ${vars.experiment_settings}'
    deps: ["corpus/data/all.jsonl", "configs/pcpa.cfg"]

  - name: "experiments-report"
    help: "Write the tables and the figure to metrics/experiments"
    script:
      - 'python -m scripts.baselines report corpus/data/all.jsonl --output metrics/experiments "--corpora=${vars.corpora}"'
    deps: ["corpus/data/all.jsonl"]

  - name: "page-benchmark"
    help: "Time the workbench and the saved page at 5,000 and 50,000 comments"
    script:
      - "python -m scripts.page_benchmark"
