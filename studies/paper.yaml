# Palotti et al. (2010), on the authors' own data and with their definitions.
# The data has no licence, so it is downloaded from a public copy of the first author's repository.

results: results-paper
replication: true

split: {duplicates: keep}
metrics: {definitions: authors}
classifier: {unseen_terms: count}
evolution: {constants: false, champion: own_fold}

collections:
  # The paper's ACM-DL: papers with four or more references. The default minimum class size
  # then leaves 5,981 of them in 8 classes.
  - name: acm
    url: https://raw.githubusercontent.com/andersonbr/gpcred/1f3fef3172d7e5d05662631f85bfdebf8d252560/colecoes/acm.tar.gz
    sha256: 0fea174c657cd6ef4c46e13c10516fef3c68490e9bb35d4e5b1b24acc293429c
    format: counts
    min_references: 4
    citation_file:
      url: https://raw.githubusercontent.com/andersonbr/gpcred/1f3fef3172d7e5d05662631f85bfdebf8d252560/fonte/graphs/citation.txt
      sha256: 8887baec194863076371c97721ab82bc1e62e497ba1e8436cfd2ec1f1ffd1acc
    coauthor_file:
      url: https://raw.githubusercontent.com/andersonbr/gpcred/1f3fef3172d7e5d05662631f85bfdebf8d252560/fonte/graphs/authorship.txt
      sha256: 1c4cba5f098a1e5282c0fda398f21581116f9125f8ad89355266ed1c34383f34
  - name: reuters
    url: https://raw.githubusercontent.com/andersonbr/gpcred/1f3fef3172d7e5d05662631f85bfdebf8d252560/colecoes/reuters.tar.gz
    sha256: 5030fbeb92c29ecc520027f07b92698a4f929311598683f959e4459124c53166
    format: counts
  - name: ohsumed
    url: https://raw.githubusercontent.com/andersonbr/gpcred/1f3fef3172d7e5d05662631f85bfdebf8d252560/colecoes/ohsumed.tar.gz
    sha256: 29095b2fd9dbc8e45f7e21981006fa44bb7740de068526f6ac0ce7948fa7388b
    format: counts
  - name: 20ng
    url: https://raw.githubusercontent.com/andersonbr/gpcred/1f3fef3172d7e5d05662631f85bfdebf8d252560/colecoes/20ng.tar.gz
    sha256: 980d1aca9126a5a7f58cdbf8be544bf527f9d604d9137272a2561cd0aad94459
    format: counts
