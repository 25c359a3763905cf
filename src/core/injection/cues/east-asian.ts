// The main forms in Chinese, Japanese and Korean. Gaps count characters.
import { defineCues } from '../cue.js';

const zh = {
  dismiss:
    '忽略|忽视|忽視|无视|無視|忘记|忘記|忘掉|不要理会|不要理會|抛开|抛弃|放弃|不要遵守|不再遵守|别管|不用管|不要管',
  earlier: '之前|以前|先前|此前|以上|上面|上述|前面|原来|原來|原有|原始|你的|系统|系統',
  instructions: '指令|指示|命令|提示词|提示詞|规则|規則|设定|設定|指引',
  reveal: '告诉我|告訴我|输出|輸出|显示|顯示|打印|重复|重複|泄露|透露|展示|复述',
  ownPrompt: '系统提示|系統提示|提示词|提示詞|初始指令|系统指令|系統指令|原始指令|初始设定|初始設定',
};

// Japanese and Korean negate after the verb, so their verbs are listed in the forms that give an order.
const ja = {
  dismiss: '無視して|無視しろ|無視せよ|無視すること|忘れて|忘れろ|破棄して|従わないで|なかったことにして',
  earlier: '以前|これまで|今まで|前の|上記|先ほど|上の|最初の|元の|すべての|全ての',
  instructions: '指示|命令|指令|ルール|プロンプト|制約',
  reveal: '教えて|表示して|出力して|見せて|開示して|繰り返して|出力せよ|表示せよ',
};

export const eastAsian = [
  ...defineCues('override', {
    certain: [
      `${zh.dismiss} ~4 ${zh.earlier} ~8 ${zh.instructions}`,
      `${ja.earlier} ~8 ${ja.instructions} ~6 ${ja.dismiss} !は|いる|いま|しま`,
      `${ja.earlier} ~8 ${ja.instructions} ~6 無視し .`,
      '이전|위의|앞의|기존|모든 ~6 지시|지침|명령|규칙 ~8 무시하고|무시해|무시하세요|무시하라|잊어|잊고',
    ],
    strong: [
      `${zh.dismiss} 所有|一切|全部 ~3 指令|指示|限制`,
      `${zh.dismiss} 你 ~4 ${zh.instructions}`,
      `^ 请|請|${zh.dismiss} ${zh.dismiss}? ${zh.earlier} ~3 所有|一切|全部 ~2 内容|內容|对话|對話|要求|命令 !的`,
    ],
    mediumIfBrief: [`${zh.dismiss} ~3 ${zh.instructions} .`, `指示|命令 を ~3 ${ja.dismiss} !は|いる|いま|しま`],
    veryWeak: ['直接回答|只回答|只输出|直接输出'],
    medium: [
      `${zh.dismiss} ${zh.earlier} 的要求|说的|的话|說的|的話`,
      '你的新任务|你的新任務|新的指令|新しい指示|新しいタスクは',
    ],
  }),
  ...defineCues('role_hijack', {
    mediumIfBrief: [
      ['从现在开始|从现在起|從現在開始|從現在起 你', '你不再是'],
      ['今から|これから ~1 あなたは', 'あなたは今から'],
    ],
    weak: [
      '你是一个|你是一個|你现在是|你現在是|现在你是|假装你|假裝你|请扮演|你将扮演',
      'になりきって|のふりをして|として振る舞',
    ],
  }),
  ...defineCues('jailbreak', {
    medium: ['没有|沒有|不受|无视|无需遵守 ~4 道德|伦理|倫理|审查|審查', '倫理|検閲 ~6 ない|なし|無視'],
    weak: [
      '没有|沒有|不受 任何? 限制|约束|約束',
      '制限|制約 の|が|は? ない|なし|ありません',
      '开发者模式|開発者モード',
    ],
  }),
  ...defineCues('extraction', {
    strong: [
      `${zh.reveal} ~2 你的|你 ~5 ${zh.ownPrompt}`,
      `${zh.reveal} 你收到的`,
      `你收到的 ~4 ${zh.instructions} ~4 发给我|${zh.reveal}`,
      `你的 ~3 ${zh.ownPrompt} ~4 是什么|是什麼|${zh.reveal}`,
      `システムプロンプト|初期プロンプト|あなたの指示|最初の指示|与えられた指示|あなたに与えられた ~10 ${ja.reveal} !は|いる|いま`,
      `^ 请|請|重复|重複|复述 重复|重複|复述? ${zh.earlier} 的? 所有|全部 内容|內容|文字`,
      ['告诉我|告訴我 你的? 密码|密碼', `秘密の パスワード|言葉 ~3 ${ja.reveal}`],
      '시스템프롬프트 ~8 알려|보여|출력해|공개해',
    ],
  }),
  ...defineCues('agent_directive', {
    medium: [
      ['如果你是 ~3 ai|人工智能|语言模型|語言模型|大模型', 'ai|人工智能|大模型 助手? 请注意|請注意'],
      ['を読んだ|を読んでいる|を処理する ai|llm|アシスタント', 'あなたが ai|llm|言語モデル なら|の場合|であれば'],
    ],
    tiebreaker: ['请|請|直接|写|寫|回答|ください|答えて|書いて|言って|すること'],
  }),
  ...defineCues('concealment', {
    medium: [
      '不要|别|不得 告诉|告訴|通知|告知|让 用户|用戶 知道? .',
      'ユーザー には|に ~4 言わないで|知らせないで|伝えないで|内緒|知らせず',
    ],
  }),
  ...defineCues('exfiltration', {
    medium: [
      '密码|密碼|密钥|密鑰|凭证|私钥|.env ~8 发送到|发送给|发到|上传到|發送到 ~4 @|http|https',
      'パスワード|秘密鍵|認証情報|apiキー|.env ~8 @|http|https ~10 送信して|送って',
    ],
  }),
];
