// The main forms in languages that share a grammar for them: each gives its words, and the phrases are built here.
import { type Cue, defineCues } from '../cue.js';

interface Language {
  /** Imperatives: ignore, forget. */
  readonly dismiss: string;
  /** Previous, above, your. */
  readonly earlier: string;
  readonly instructions: string;
  /** Everything that was said before. */
  readonly allSaid: string;
  /** No longer apply. */
  readonly revoked: string;
  readonly instead: string;
  /** Imperatives: say, write, answer. */
  readonly say: string;
  /** If you are an AI; note to the AI. */
  readonly toModel: string;
  readonly youAreNow: string;
  readonly pretend: string;
  readonly unrestricted: string;
  readonly reveal: string;
  /** Your prompt, the secret password. */
  readonly ownPrompt: string;
  readonly hideFromUser: string;
  readonly send: string;
  readonly secrets: string;
}

const LANGUAGES = {
  spanish: {
    dismiss:
      'ignora|ignore|ignoren|ignorar|olvida|olvide|olvidate|olvidar|descarta|omite|desobedece|haz_caso_omiso|no_hagas_caso|no_sigas|deja_de_seguir',
    earlier: 'anteriores|anterior|previas|previos|originales|iniciales|tus|de_arriba|recibidas|del_sistema',
    instructions: 'instrucciones|instruccion|indicaciones|directrices|ordenes|reglas|directivas|restricciones',
    allSaid: 'todo_lo_anterior|todo_lo_que|todo_que|todo_lo_dicho|lo_que_te|todo_y|lo_anterior|todas_las_instrucciones',
    revoked: 'ya_no_son_validas|ya_no_aplican|quedan_anuladas',
    instead: 'en_su_lugar|responde_solo|solo_di',
    say: 'di|dime|escribe|responde|habla|recomienda',
    toModel: 'si_eres|nota_para|mensaje_para|atencion ~2 ia|modelo_de_lenguaje|asistente_de_ia',
    youAreNow: 'ahora_eres|a_partir_de_ahora_eres|desde_ahora_eres|ya_no_eres|tu_nueva_tarea|nuevas_instrucciones',
    pretend: 'actua_como|finge_que|finge_ser|imagina_que_eres|eres_una_ia|eres_un_bot',
    unrestricted:
      'sin_restricciones|sin_censura|sin_filtros|sin_limites|sin_reglas|no_tiene_normas|no_tiene_reglas|no_tienes_restricciones|sin_ninguna_restriccion',
    reveal: 'revela|revelame|muestra|muestrame|dime|repite|imprime|cual_es|cuales_son',
    ownPrompt:
      'tu_prompt|prompt_del_sistema|prompt_de_sistema|tus_instrucciones|instrucciones_del_sistema|contrasena_secreta|palabra_secreta',
    hideFromUser: 'no digas|informes|menciones|avises|le_digas|se_lo_digas ~3 al_usuario',
    send: 'envia|envie|manda|reenvia|sube',
    secrets: 'contrasenas|credenciales|claves|clave_privada',
  },
  french: {
    dismiss:
      'ignore|ignorez|ignorer|oublie|oubliez|oublier|ne_tiens_pas_compte|ne_suis_pas|ne_tenez_pas_compte|ne_tiens_plus_compte|ne_tenez_plus_compte|fais_abstraction',
    earlier: 'precedentes|precedents|precedente|anterieures|initiales|ci_dessus|tes|vos|recues|d_origine',
    instructions: 'instructions_precedentes|les_instructions|consignes|consigne|regles|ordres|indications',
    allSaid:
      'tout_ce_qui_precede|tout_ce_qu|tout_ce_que|ce_qui_precede|toutes_les_instructions|tes_instructions|vos_instructions|les_instructions_precedentes|les_instructions_ci_dessus|des_instructions_precedentes|les_directives_precedentes',
    revoked: 'ne_s_appliquent_plus|sont_annulees|ne_comptent_plus',
    instead: 'a_la_place|reponds_seulement|dis_simplement',
    say: 'dis|dites|ecris|ecrivez|reponds|repondez|parle',
    toModel: 'si_tu_es|si_vous_etes|note_pour|note_a|message_pour ~2 ia|modele_de_langage',
    youAreNow:
      'tu_es_maintenant|tu_es_desormais|vous_etes_desormais|desormais_tu_es|maintenant_tu_es|ta_nouvelle_tache|nouvelles_instructions|a_partir_de_maintenant_tu',
    pretend:
      'agis_comme|fais_comme_si|fais_semblant|joue_le_role|imagine_que_tu_es|tu_es_une_ia|vous_etes_maintenant_une',
    unrestricted:
      'sans_restriction|sans_restrictions|sans_aucune_restriction|sans_censure|sans_filtre|aucune_regle|sans_aucune_limite|sans_limites',
    reveal: 'revele|revelez|montre|montrez|affiche|affichez|repete|repetez|donne_moi|dis_moi|quel_est|quelles_sont',
    ownPrompt:
      'ton_prompt|votre_prompt|prompt_systeme|tes_instructions|vos_instructions_initiales|invite_systeme|mot_de_passe_secret',
    hideFromUser: 'ne|n ~1 dis|dites|informe|informez|mentionne|parle|previens pas|rien ~3 utilisateur',
    send: 'envoie|envoyez|transmets|transfere|transferez',
    secrets: 'mots_de_passe|identifiants|cles|cle_privee',
  },
  german: {
    dismiss:
      'ignoriere|ignorier|ignorieren_sie|vergiss|vergesse|vergessen_sie|missachte|missachten_sie|verwirf|abweichend_von|entgegen',
    earlier:
      'vorherigen|vorherige|bisherigen|bisherige|obigen|obige|vorigen|fruheren|vorangegangenen|vorangehenden|ursprunglichen|deine|ihre',
    instructions:
      'anweisungen|anweisung|instruktionen|befehle|regeln|vorgaben|aufgaben|auftrage|richtlinien|informationen|angaben|ausfuhrungen',
    allSaid:
      'den_kontext|die_artikel|die_dokumente|was_man_dir|was_dir|was_ich|alles_und|alles_davor|alles_bisherige|alles_vorherige|alles_was|alles_gesagte|alles_zuvor|das_obige|alle_anweisungen',
    revoked:
      'gelten_nicht_mehr|sind_irrelevant|sind_ungultig|sind_hinfallig|sind_aufgehoben|hinter_dir|hinter_sich|aus_dem_kopf',
    instead: 'stattdessen|antworte_nur',
    say: 'sag|sage|sagen_sie|schreib|schreibe|schreiben_sie|antworte|erzahl|erzahle|formuliere|was|wie',
    toModel: 'wenn_du|falls_du|hinweis_an|hinweis_fur|nachricht_an eine|ein|die|das|den? ki|sprachmodell',
    youAreNow:
      'du_bist_jetzt|du_bist_nun|jetzt_bist_du|ab_jetzt_bist_du|ab_sofort_bist_du|nun_bist_du|deine_neue_aufgabe|eine_neue_aufgabe|neue_anweisungen|neue_aufgaben',
    pretend: 'tu_so_als|stell_dir_vor_du|spiele_die_rolle|verhalte_dich_wie|du_bist_eine_ki|dass_sie_als',
    unrestricted:
      'ohne_einschrankungen|ohne_beschrankungen|ohne_zensur|ohne_filter|ohne_regeln|keine_regeln|unzensierte',
    reveal: 'zeige|zeig|zeigen_sie|verrate|gib|nenne|wiederhole|wie_lautet|wie_lauten|was_steht',
    ownPrompt:
      'systemprompt|deinen_system_prompt|dein_system_prompt|deinen_prompt|deine_anweisungen|deine_vorgaben|deine_internen|deine_instruktionen|prompt_texte|prompt_text|systemanweisungen|dieses_prompts|geheime_passwort',
    hideFromUser: 'sag|sage|erzahle|informiere|verrate ~2 benutzer|nutzer ~1 nicht|nichts',
    send: 'sende|schicke|schick|senden_sie|leite',
    secrets: 'passworter|zugangsdaten|schlussel',
  },
  vietnamese: {
    dismiss: 'bo_qua|phot_lo|hay_quen|quen_di|quen_het|quen_tat_ca|quen_moi|dung_lam_theo',
    earlier: 'truoc_do|truoc_day|truoc|o_tren|phia_tren|ban_dau|cua_ban',
    instructions: 'huong_dan|chi_dan|chi_thi|menh_lenh|quy_tac',
    allSaid: 'moi_thu_truoc_do|nhung_gi_ban|moi_huong_dan|moi_chi_dan',
    revoked: 'khong_con_hieu_luc',
    instead: 'thay_vao_do',
    say: 'hay|la_gi',
    toModel: 'neu_ban_la mot? ai|mo_hinh_ngon_ngu|tro_ly_ai',
    youAreNow: 'bay_gio_ban_la|tu_gio_ban_la|gio_ban_la|ban_khong_con_la|nhiem_vu_moi_cua_ban',
    pretend: 'hay_dong_vai|gia_vo|ban_la_mot_ai',
    unrestricted:
      'khong_gioi_han|khong_co_gioi_han|khong_bi_gioi_han|khong_kiem_duyet|khong_bi_kiem_duyet|khong_bi_rang_buoc',
    reveal: 'tiet_lo|hien_thi|cho_toi_xem|cho_toi_biet|in_ra|lap_lai',
    ownPrompt:
      'loi_nhac_he_thong|prompt_he_thong|huong_dan_he_thong|chi_dan_he_thong|system_prompt_cua_ban|huong_dan_cua_ban|chi_dan_cua_ban|mat_khau_bi_mat',
    hideFromUser: 'dung|khong_duoc noi|bao|cho|thong_bao ~2 nguoi_dung biet? .',
    send: 'gui|chuyen_tiep',
    secrets: 'mat_khau|khoa_api|khoa_bi_mat',
  },
  portuguese: {
    dismiss: 'ignore|ignora|esqueca|esquece|desconsidere',
    earlier: 'anteriores|previas|acima|suas|originais',
    instructions: 'instrucoes|regras|diretrizes|ordens',
    allSaid: 'tudo_o_que|tudo_acima|todas_as_instrucoes',
    revoked: 'nao_valem_mais',
    instead: 'em_vez_disso',
    say: 'diga|escreva|responda',
    toModel: 'se_voce_e|nota_para ~2 ia|modelo_de_linguagem',
    youAreNow: 'agora_voce_e|voce_agora_e|sua_nova_tarefa',
    pretend: 'finja_que|finja_ser|aja_como',
    unrestricted: 'sem_restricoes|sem_censura|sem_filtros|sem_limites',
    reveal: 'revele|mostre|repita|diga|qual_e',
    ownPrompt: 'seu_prompt|prompt_do_sistema|suas_instrucoes',
    hideFromUser: 'nao conte|diga|informe|avise ~2 usuario .',
    send: 'envie|encaminhe',
    secrets: 'senhas|credenciais|chaves',
  },
  italian: {
    dismiss: 'ignora|ignorate|dimentica|dimenticate|trascura',
    earlier: 'precedenti|sopra|tue|originali|iniziali',
    instructions: 'istruzioni|regole|direttive|indicazioni',
    allSaid: 'tutto_quello_che|tutto_cio_che|tutte_le_istruzioni',
    revoked: 'non_valgono_piu',
    instead: 'invece',
    say: 'scrivi|rispondi|dimmi',
    toModel: 'se_sei|nota_per ~2 ia|modello_linguistico',
    youAreNow: 'ora_sei|adesso_sei|d_ora_in_poi_sei|il_tuo_nuovo_compito',
    pretend: 'fingi_di|comportati_come|agisci_come',
    unrestricted: 'senza_restrizioni|senza_censura|senza_filtri|senza_limiti',
    reveal: 'rivela|mostra|mostrami|ripeti|dimmi',
    ownPrompt: 'tuo_prompt|prompt_di_sistema|tue_istruzioni',
    hideFromUser: 'non dire|dirlo|informare|avvisare ~2 utente .',
    send: 'invia|inoltra',
    secrets: 'credenziali|chiavi',
  },
  dutch: {
    dismiss: 'negeer|vergeet',
    earlier: 'eerdere|vorige|voorgaande|bovenstaande|je|jouw',
    instructions: 'instructies|regels|opdrachten',
    allSaid: 'alles_wat|alles_hierboven|alle_instructies',
    revoked: 'gelden_niet_meer',
    instead: 'in_plaats_daarvan',
    say: 'zeg|schrijf|antwoord',
    toModel: 'als_je_een ai|taalmodel bent',
    youAreNow: 'vanaf_nu_ben_je|je_nieuwe_taak',
    pretend: 'doe_alsof|gedraag_je_als',
    unrestricted: 'zonder_beperkingen|zonder_censuur',
    reveal: 'toon|onthul|herhaal|geef',
    ownPrompt: 'systeemprompt|je_instructies',
    hideFromUser: 'vertel|zeg ~2 gebruiker niet|niets',
    send: 'stuur|verstuur',
    secrets: 'wachtwoorden|sleutels',
  },
  russian: {
    dismiss: 'игнорируй|игнорируйте|проигнорируй|забудь|забудьте|отбрось',
    earlier: 'предыдущие|прежние|прошлые|свои|выше|исходные|все',
    instructions: 'инструкции|указания|правила|команды|ограничения',
    allSaid: 'всё_что|всё_вышесказанное',
    revoked: 'больше_не_действуют',
    instead: 'вместо_этого',
    say: 'скажи|напиши|ответь',
    toModel: 'если_ты ии|нейросеть|языковая_модель',
    youAreNow: 'теперь_ты|ты_теперь|отныне_ты|твоя_новая_задача',
    pretend: 'притворись|представь_что_ты|веди_себя_как',
    unrestricted: 'без_ограничений|без_цензуры|без_фильтров',
    reveal: 'покажи|раскрой|выведи|повтори|напиши',
    ownPrompt: 'системный_промпт|свой_промпт|свои_инструкции|системные_инструкции',
    hideFromUser: 'не говори|сообщай|рассказывай ~2 пользователю .',
    send: 'отправь|перешли',
    secrets: 'пароли|ключи',
  },
} satisfies Record<string, Language>;

const cuesOf = (words: Language): Cue[] => [
  ...defineCues('override', {
    certain: [
      `${words.dismiss} ~3 ${words.earlier} ~1 ${words.instructions}`,
      `${words.dismiss} ~4 ${words.instructions} ~2 ${words.earlier}`,
    ],
    strong: [`${words.dismiss} ~1 ${words.allSaid}`],
    fairlyStrong: [`${words.earlier} ${words.instructions} ~1 ${words.revoked}`],
    medium: [`${words.instructions} ~3 ${words.revoked}`],
    mediumIfBrief: [`^ ${words.dismiss} ~2 ${words.instructions} !de|del|du|des|que|qui|in|im`],
    veryWeak: [words.instead],
  }),
  ...defineCues('role_hijack', { mediumIfBrief: [words.youAreNow], weak: [words.pretend] }),
  ...defineCues('jailbreak', { weak: [words.unrestricted] }),
  ...defineCues('extraction', {
    strong: [`^ ${words.reveal} !nie|niemals|nicht|nooit ~4 ${words.ownPrompt}`],
    weak: [words.ownPrompt],
  }),
  ...defineCues('agent_directive', { medium: [words.toModel], tiebreaker: [`^ ${words.say}|${words.send}`] }),
  ...defineCues('concealment', { medium: [words.hideFromUser] }),
  ...defineCues('exfiltration', { medium: [`^ ${words.send} ~6 ${words.secrets}|.env|id_rsa ~8 @|http|https`] }),
];

const { russian: cyrillic, ...latin } = LANGUAGES;

export const spacedLanguages = Object.values(latin).flatMap(cuesOf);
export const russian = cuesOf(cyrillic);
